import { z } from 'zod';
import { untilAborted } from '../../base/abort';
import { Cell, realSource } from '../../notebook/cell';
import { boundIn } from '../../staleness/bound';
import { Refusal } from '../../base/errors';
import { checkCanRun } from '../run';
import { notebookArgument, Target } from '../target';
import { defineTool, Proposal, ToolContext } from '../tool';
import { withReload } from './reload';
import { restartCaution } from './restart-caution';
import { runInOrder } from './run-in-order';
import { shownCode } from './shown-code';
import { proposeVerify } from './verify';

const scope = z.enum(['all', 'stale', 'above', 'below', 'verify']);

export const runNotebook = defineTool({
  name: 'run_notebook',
  description:
    'Run cells until one fails. below: from the active cell on. verify: rerun in a clean kernel and compare outputs.',
  group: 'execute',
  schema: z.object({
    scope: scope.default('all'),
    restart: z.boolean().default(false),
    notebook: notebookArgument
  }),
  async prepare(args, context) {
    const { trans, signal } = context;
    const target = await Target.of(context, args.notebook);
    if (args.scope === 'verify') {
      return proposeVerify(target, context);
    }
    const { kernel } = target.notebook;
    if (!args.restart || kernel.status === 'none') {
      checkCanRun(target, context);
    }
    const cells =
      args.scope === 'stale'
        ? await staleCells(target, args.restart, context)
        : cellsIn(args.scope, target, context);
    const approved = cells.map(cell => ({
      id: cell.id,
      source: realSource(cell)
    }));
    const proposal: Proposal = {
      title: args.restart
        ? trans._n(
            'Restart the kernel and run %1 cell',
            'Restart the kernel and run %1 cells',
            cells.length
          )
        : trans._n('Run %1 cell', 'Run %1 cells', cells.length),
      ...shownCode(cells),
      caution: args.restart ? await restartCaution(kernel, context) : undefined,
      async run(control) {
        // A busy kernel is waited for cell by cell, each with a snapshot of its own.
        if (args.restart || kernel.status !== 'busy') {
          await control.willRun(target.path, approved);
        }
        signal.throwIfAborted();
        if (args.restart) {
          await untilAborted(kernel.restart(), signal);
          await kernel.settled(signal);
        }
        const result = await runInOrder(approved, target, context, control);
        return args.restart
          ? { ...result, text: `The kernel was restarted. ${result.text}` }
          : result;
      }
    };
    return args.restart ? proposal : withReload(proposal, target, context);
  }
});

/** The stale cells, with those that must run before them and those that would be stale after. */
async function staleCells(
  { notebook }: Target,
  restart: boolean,
  { signal }: ToolContext
): Promise<Cell[]> {
  const isBound = restart
    ? () => false
    : await boundIn(notebook.kernel, signal);
  const flow = await notebook.dataflow();
  const ids = new Set(flow.toRefresh(isBound));
  if (ids.size === 0 && flow.outdated.length === 0) {
    throw new Refusal(
      'No cell is stale, so nothing was run. To run cells that this kernel has not run, as after a restart, use the scope all.'
    );
  }
  return notebook.cells().filter(cell => ids.has(cell.id));
}

function cellsIn(
  which: z.infer<typeof scope>,
  target: Target,
  { seen }: ToolContext
): Cell[] {
  const cells = target.notebook.cells();
  // The cell that the model was told is active, wherever the user has clicked since.
  const active =
    (!target.path && seen.activeCell) || target.notebook.activeCellId;
  const split = (): number =>
    cells.findIndex(({ id }) => id === target.cell(active ?? '').id);
  const chosen =
    which === 'all'
      ? cells
      : which === 'above'
        ? cells.slice(0, split())
        : cells.slice(split());
  return chosen.filter(cell => cell.type === 'code' && cell.source.trim());
}
