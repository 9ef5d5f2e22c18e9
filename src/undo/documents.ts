import { StepChange } from '../task/undo-facts';
import { isCellChange } from '../notebook/change';
import { Refusal } from '../base/errors';
import { asRead } from '../workspace/files';
import { Workspace } from '../workspace/workspace';
import { Conflicts } from './conflict';
import { Draft, isBlank } from './notebook-copy';
import { getShelves, Shelf } from './saved-cells';
import { Step } from './timeline';

/** A file as it is and as it will be. Null stands for its absence. */
export interface FileDraft {
  path: string;
  before: string | null;
  after: string | null;
}

/** The notebooks and files as undoing some steps would leave them. */
export interface Documents {
  drafts: Draft[];
  files: FileDraft[];
  /** Notebooks that a step created, and that now hold something of the user's. */
  kept: string[];
  /** Notebooks that cannot be opened, or whose path another has taken. */
  unavailable: string[];
}

type Shelves = ReadonlyMap<string | undefined, Shelf[]>;

/** Undoes the steps, given oldest first, on copies. Changes nothing. */
export async function draftDocuments(
  steps: readonly Step[],
  workspace: Workspace,
  conflicts: Conflicts
): Promise<Documents> {
  const changes = steps.flatMap(step => step.changes);
  const [shelves, files] = await Promise.all([
    shelvesOf(steps),
    draftFiles(changes, workspace, conflicts)
  ]);
  const documents: Documents = { drafts: [], files, kept: [], unavailable: [] };
  for (const path of notebooksOf(steps)) {
    const live = await workspace.notebook(path).catch(absent);
    const has = (kind: 'create-notebook' | 'remove-notebook'): boolean =>
      changes.some(change => change.kind === kind && change.path === path);
    if (Boolean(live) === has('remove-notebook')) {
      if (!has('create-notebook')) {
        documents.unavailable.push(path ?? workspace.path);
      }
      continue;
    }
    const draft = new Draft(path, live, conflicts);
    steps.toReversed().forEach(step => undoOn(draft, step, shelves));
    draft.exists = !has('create-notebook') || !draft.cells.every(isBlank);
    if (!draft.exists) {
      draft.cells = [];
    } else if (path && has('create-notebook')) {
      documents.kept.push(path);
    }
    documents.drafts.push(draft);
  }
  return documents;
}

function undoOn(draft: Draft, step: Step, shelves: Shelves): void {
  const concerns = ({ notebook }: { notebook?: string }): boolean =>
    notebook === draft.path;
  for (const run of step.runs.filter(concerns).toReversed()) {
    draft.undoRun(run, shelves.get(run.stored)?.find(concerns));
  }
  draft.undoChanges(
    step.changes.filter(isCellChange).filter(concerns),
    shelves.get(step.stored)?.find(concerns)
  );
}

function notebooksOf(steps: readonly Step[]): Set<string | undefined> {
  return new Set(
    steps.flatMap(({ changes, runs }) => [
      ...runs.map(run => run.notebook),
      ...changes.flatMap(change => {
        if (isCellChange(change)) {
          return [change.notebook];
        }
        return change.kind.endsWith('-notebook') ? [change.path] : [];
      })
    ])
  );
}

async function shelvesOf(steps: readonly Step[]): Promise<Shelves> {
  const loading = steps.flatMap(step =>
    [step, ...step.runs].map(
      async ({ stored }) =>
        [stored, await getShelves(step.log, stored)] as const
    )
  );
  return new Map(await Promise.all(loading));
}

async function draftFiles(
  changes: readonly StepChange[],
  workspace: Workspace,
  conflicts: Conflicts
): Promise<FileDraft[]> {
  const files = new Map<string, FileDraft>();
  for (const change of changes.toReversed()) {
    if (change.kind !== 'file' && change.kind !== 'remove-file') {
      continue;
    }
    const { path } = change;
    const file = files.get(path) ?? (await readFile(path, workspace));
    file.after = conflicts.revert({ kind: 'file', name: path }, file.after, {
      before: change.before && asRead(change.before),
      after: change.kind === 'file' ? asRead(change.after) : null
    });
    files.set(path, file);
  }
  return [...files.values()].filter(({ before, after }) => before !== after);
}

async function readFile(
  path: string,
  { files }: Workspace
): Promise<FileDraft> {
  const text = (await files.read(path).catch(absent)) ?? null;
  return { path, before: text, after: text };
}

function absent(error: unknown): undefined {
  if (error instanceof Refusal) {
    return undefined;
  }
  throw error;
}
