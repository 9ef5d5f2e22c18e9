import { StepChange } from '../task/undo-facts';
import { isCellChange } from '../notebook/change';
import { Refusal } from '../base/errors';
import { asRead } from '../workspace/files';
import { Workspace } from '../workspace/workspace';
import { Conflicts } from './conflict';
import { NotebookCopy, isBlank } from './notebook-copy';
import { loadSavedCells, SavedCells } from './saved-cells';
import { Step } from './timeline';

/** A file as it is and as it will be. Null stands for its absence. */
export interface FileCopy {
  path: string;
  before: string | null;
  after: string | null;
}

/** The notebooks and files as undoing some steps would leave them. */
export interface Documents {
  copies: NotebookCopy[];
  files: FileCopy[];
  /** Notebooks that a step created, and that now hold something of the user's. */
  kept: string[];
  /** Notebooks that cannot be opened, or whose path another has taken. */
  unavailable: string[];
}

type SavedByHash = ReadonlyMap<string | undefined, SavedCells[]>;

/** Undoes the steps, given oldest first, on copies. Changes nothing. */
export async function copyDocuments(
  steps: readonly Step[],
  workspace: Workspace,
  conflicts: Conflicts
): Promise<Documents> {
  const changes = steps.flatMap(step => step.changes);
  const [savedCells, files] = await Promise.all([
    savedCellsOfSteps(steps),
    draftFiles(changes, workspace, conflicts)
  ]);
  const documents: Documents = { copies: [], files, kept: [], unavailable: [] };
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
    const copy = new NotebookCopy(path, live, conflicts);
    steps.toReversed().forEach(step => undoOn(copy, step, savedCells));
    copy.exists = !has('create-notebook') || !copy.cells.every(isBlank);
    if (!copy.exists) {
      copy.cells = [];
    } else if (path && has('create-notebook')) {
      documents.kept.push(path);
    }
    documents.copies.push(copy);
  }
  return documents;
}

function undoOn(copy: NotebookCopy, step: Step, savedCells: SavedByHash): void {
  const concerns = ({ notebook }: { notebook?: string }): boolean =>
    notebook === copy.path;
  for (const run of step.runs.filter(concerns).toReversed()) {
    copy.undoRun(run, savedCells.get(run.stored)?.find(concerns));
  }
  copy.undoChanges(
    step.changes.filter(isCellChange).filter(concerns),
    savedCells.get(step.stored)?.find(concerns)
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

async function savedCellsOfSteps(steps: readonly Step[]): Promise<SavedByHash> {
  const loading = steps.flatMap(step =>
    [step, ...step.runs].map(
      async ({ stored }) =>
        [stored, await loadSavedCells(step.log, stored)] as const
    )
  );
  return new Map(await Promise.all(loading));
}

async function draftFiles(
  changes: readonly StepChange[],
  workspace: Workspace,
  conflicts: Conflicts
): Promise<FileCopy[]> {
  const files = new Map<string, FileCopy>();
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

async function readFile(path: string, { files }: Workspace): Promise<FileCopy> {
  const text = (await files.read(path).catch(absent)) ?? null;
  return { path, before: text, after: text };
}

function absent(error: unknown): undefined {
  if (error instanceof Refusal) {
    return undefined;
  }
  throw error;
}
