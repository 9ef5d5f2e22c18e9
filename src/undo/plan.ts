import { EntryOf } from '../task/entry';
import { TaskLog } from '../task/log';
import { Limit } from '../task/undo-facts';
import { DataLine } from '../notebook/kernel-undo';
import { Workspace } from '../workspace/workspace';
import { UndoHost } from './host';
import { Conflict, Conflicts } from './conflict';
import { Documents, copyDocuments } from './documents';
import { effectsOf, Step } from './timeline';
import { Variables } from './variables';
import { Writer } from './writer';

type Done = Pick<EntryOf<'reverted'>, 'changes' | 'stored' | 'runs' | 'report'>;

/** What undoing some steps would do, as things are now. */
export class Plan {
  private constructor(
    private readonly steps: readonly Step[],
    private readonly workspace: Workspace,
    private readonly documents: Documents,
    private readonly kernels: readonly Variables[],
    private readonly found: Conflicts
  ) {
    kernels.forEach(kernel => kernel.weigh(found));
  }

  /** `steps` are oldest first. `overwrite` has the keys of the conflicts in which the user's version gives way. */
  static async of(
    steps: readonly Step[],
    workspace: Workspace,
    host: UndoHost,
    overwrite: readonly string[] = []
  ): Promise<Plan> {
    const runs = steps.flatMap(step => step.runs);
    const kernels: Variables[] = [];
    // The kernels come first, as one may have to be waited for while it still writes outputs.
    for (const path of new Set(runs.map(run => run.notebook))) {
      const notebook = await workspace.notebook(path).catch(() => undefined);
      kernels.push(
        ...(notebook ? [new Variables(path, notebook, runs, host)] : [])
      );
    }
    await Promise.all(kernels.map(kernel => kernel.plan()));
    const conflicts = new Conflicts(new Set(overwrite));
    const documents = await copyDocuments(steps, workspace, conflicts);
    const staying = kernels.filter(({ path }) =>
      documents.copies.some(copy => copy.path === path && copy.exists)
    );
    return new Plan(steps, workspace, documents, staying, conflicts);
  }

  get conflicts(): Conflict[] {
    return this.found.all.map(conflict =>
      conflict.kind === 'variable' || conflict.kind === 'unchecked'
        ? { ...conflict, retained: this.dataChangesTo(conflict) }
        : conflict
    );
  }

  get limits(): Limit[] {
    const { steps, kernels, documents } = this;
    return merged([
      ...kernels.flatMap(kernel => kernel.limits),
      ...this.revived,
      ...lastingEffects(steps, documents.unavailable)
    ]);
  }

  /** Nothing is changed unless what it displaces has been stored beside `log`. */
  async carryOut(log: TaskLog): Promise<Done> {
    const { documents, kernels, found } = this;
    const writer = new Writer(documents, this.workspace);
    await writer.saveCells(log);
    const records = await Promise.all(
      kernels.map(kernel => kernel.undo(kernel.weigh(found)))
    );
    kernels.forEach(kernel => kernel.weigh(found));
    await writer.write();
    const { changes, stored, runs, cells, files, failures } = writer;
    const [keptCells, keptOthers] = [true, false].map(onCell =>
      found.all.filter(it => Boolean(it.cellType) === onCell).map(it => it.name)
    );
    return {
      changes,
      stored,
      runs: [...runs, ...records.filter(record => record !== undefined)],
      report: {
        cells,
        files,
        variables: kernels.flatMap(kernel => kernel.names),
        kept: {
          cells: new Set(keptCells).size,
          names: [...(keptOthers ?? []), ...documents.kept]
        },
        limits: [...this.limits, ...limitOn('unwritten', [...failures])]
      }
    };
  }

  private dataChangesTo({ name, notebook }: Conflict): DataLine[] {
    return this.steps
      .filter(step => step.runs.some(run => run.notebook === notebook))
      .flatMap(step => step.data ?? [])
      .filter(line => line.name === name);
  }

  /** A notebook that comes back has a new kernel. */
  private get revived(): Limit[] {
    return this.documents.copies
      .filter(it => !it.live && it.cells.some(cell => cell.execution_count))
      .map(({ path }) => ({ reason: 'restarted', names: [], notebook: path }));
  }
}

/** What stays of some steps whatever the kernels can restore. `unavailable` are their lost notebooks. */
export function lastingEffects(
  steps: readonly Step[],
  unavailable: string[]
): Limit[] {
  return merged([
    ...steps.flatMap((step): Limit[] =>
      step.damaged ? [{ reason: 'damaged', names: [] }] : []
    ),
    ...limitOn('unavailable', unavailable),
    ...steps.flatMap(step => step.runs).flatMap(effectsOf),
    ...limitOn(
      'outside',
      steps.flatMap(step => (isNamedByFiles(step) ? [] : (step.outside ?? [])))
    )
  ]);
}

/** An export goes by its title only if the kernel has not named the file with which that ends. */
function isNamedByFiles({ changes, runs, outside }: Step): boolean {
  const file = outside?.split(/[/ ]/).at(-1);
  return (
    changes.length > 0 &&
    runs
      .flatMap(effectsOf)
      .flatMap(({ reason, names }) => (reason === 'files' ? names : []))
      .some(name => name.split(/[/\\ ]/).at(-1) === file)
  );
}

function limitOn(reason: Limit['reason'], names: string[]): Limit[] {
  return names.length > 0 ? [{ reason, names }] : [];
}

/** One limit for each reason and notebook. */
function merged(limits: readonly Limit[]): Limit[] {
  const byKey = new Map<string, Limit>();
  for (const limit of limits) {
    const key = `${limit.reason} ${limit.notebook ?? ''}`;
    const names = [...(byKey.get(key)?.names ?? []), ...limit.names];
    byKey.set(key, { ...limit, names: [...new Set(names)] });
  }
  return [...byKey.values()];
}
