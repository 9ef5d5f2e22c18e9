import { z } from 'zod';
import { staleCell } from '../../workspace/apply';
import { realSource } from '../../notebook/cell';
import { Refusal } from '../../base/errors';
import { Translation } from '../../base/translation';
import { refuseStandIns } from '../../privacy/stand-ins';
import { withUnixLineEnds } from '../../workspace/files';
import { previewOfInsertion, proposeNewCell } from '../new-cell';
import { checkCanRun, runCell, runScratch } from '../run';
import { notebookArgument, Target } from '../target';
import { defineTool, Proposal, ToolContext } from '../tool';
import { proposeInterrupt } from './interrupt';
import { shownCode } from './shown-code';
import { nameLastValue, withStoredValue } from './store-result';

export const executeCell = defineTool({
  name: 'execute_cell',
  description:
    'Add a cell with code and run it, or run cell_id. scratch: leave no cell or Python variables. store_result: name the last value.',
  group: 'execute',
  schema: z.object({
    code: z.string().optional(),
    cell_id: z.string().optional(),
    after: z.string().optional(),
    scratch: z.boolean().default(false),
    store_result: z.boolean().default(false),
    interrupt: z.boolean().optional(),
    notebook: notebookArgument
  }),
  preview({ code, cell_id: id, after, scratch, interrupt }, notebook, trans) {
    const titles = titlesIn(trans);
    if (id && !interrupt) {
      const { source } = new Target(notebook).cell(id);
      return { title: titles.existing, code: source };
    }
    if (!code || interrupt) {
      return undefined;
    }
    return scratch
      ? { title: titles.scratch, code }
      : {
          title: titles.added,
          code,
          ...previewOfInsertion(notebook, 'code', code, after)
        };
  },
  async prepare(args, context) {
    const { cell_id: id, after, notebook } = args;
    const target = await Target.of(context, notebook);
    if (args.interrupt) {
      return proposeInterrupt(target, context);
    }
    if (id) {
      const proposal = existingCell(target, id, args.code, context);
      return args.store_result
        ? withStoredValue(proposal, target, id, context)
        : proposal;
    }
    if (!args.code?.trim()) {
      throw new Refusal('Give either code, or the cell_id of a cell to run.');
    }
    checkCanRun(target, context);
    const { code, report } = args.store_result
      ? await nameLastValue(args.code, target, context)
      : { code: args.code, report: undefined };
    const title = titlesIn(context.trans).added;
    const proposal = args.scratch
      ? scratch(target, code, context)
      : await proposeNewCell(context, { title, code, notebook, after });
    return report
      ? { ...proposal, run: control => proposal.run(control).then(report) }
      : proposal;
  }
});

function titlesIn(
  trans: Translation
): Record<'added' | 'existing' | 'scratch', string> {
  return {
    added: trans.__('Add and run a cell'),
    existing: trans.__('Run a cell'),
    scratch: trans.__('Run code without a cell')
  };
}

function scratch(target: Target, code: string, context: ToolContext): Proposal {
  refuseStandIns(code);
  return {
    title: titlesIn(context.trans).scratch,
    code,
    run: control => runScratch(target, code, context, control)
  };
}

function existingCell(
  target: Target,
  id: string,
  givenCode: string | undefined,
  context: ToolContext
): Proposal {
  const found = target.unchangedCell(id);
  const { id: cellId, source, type } = found;
  const given = withUnixLineEnds(givenCode ?? '').trim();
  if (given && given !== withUnixLineEnds(source).trim()) {
    throw new Refusal(
      'Give code or cell_id, not both. To change a cell and run it, use edit_cell with run. To add one below it, use after.'
    );
  }
  if (type !== 'code') {
    throw new Refusal(
      `Cell ${id} is a ${type} cell, so there is nothing to run.`
    );
  }
  const cell = target.ref(cellId);
  const slow = context.unfinished.get(target.notebook.path);
  if (slow?.cellId === cellId) {
    const title = context.trans.__('Wait for a cell');
    return {
      title,
      cell,
      run: control => runCell(target, cellId, context, control, slow.run)
    };
  }
  checkCanRun(target, context);
  const approved = realSource(found);
  return {
    title: titlesIn(context.trans).existing,
    ...shownCode([found]),
    cell,
    async run(control) {
      // The user approved this code, and no other.
      if (realSource(target.cell(cellId)) !== approved) {
        throw staleCell(target.cell(cellId));
      }
      return runCell(target, cellId, context, control);
    }
  };
}
