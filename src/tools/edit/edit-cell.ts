import { z } from 'zod';
import { countTokens } from '../../base/budget';
import { Cell, CELL_TYPES } from '../../notebook/cell';
import { CellChange } from '../../notebook/change';
import { Refusal } from '../../base/errors';
import { restoreHidden } from '../../privacy/stand-ins';
import { replaceOnce } from '../../workspace/replace';
import { Translation } from '../../base/translation';
import { checkCanRun, runCell } from '../run';
import { notebookArgument, Target } from '../target';
import { defineTool } from '../tool';
import { conversion } from './conversion';
import { readBack } from './read-back';
import { suspectLoss } from './suspect-loss';

const schema = z.object({
  cell_id: z.string(),
  find: z.string().optional(),
  replace: z.string().optional(),
  cell_type: z.enum(CELL_TYPES).optional().describe('Converts the cell.'),
  run: z.boolean().default(false),
  notebook: notebookArgument
});
export type CellEdit = z.infer<typeof schema>;

/** A source after an edit, with what the model was not shown put back. */
export function editedSource(
  before: string,
  { replace, find, cell_type: type }: CellEdit
): string {
  if (replace === undefined) {
    if (find || !type) {
      throw new Refusal('"replace" is missing. Give it the new text.');
    }
    return before;
  }
  return find
    ? replaceOnce(before, find, replace)
    : restoreHidden(replace, before);
}

export const editCell = defineTool({
  name: 'edit_cell',
  description:
    'Replace the exact, unique text find in a cell, or without find its whole source. run: then run it.',
  group: 'edit',
  schema,
  async prepare(edit, context) {
    const { trans } = context;
    const target = await Target.of(context, edit.notebook);
    const cell = target.editableCell(edit.cell_id);
    const { source: before } = cell;
    const after = editedSource(before, edit);
    const type = edit.cell_type ?? cell.type;
    const converts = type !== cell.type;
    const runs = edit.run && type === 'code';
    if (runs) {
      checkCanRun(target, context);
    } else if (after === before && !converts) {
      throw new Refusal('The cell already reads so. Nothing was changed.');
    }
    const { cellId, changes } = converts
      ? conversion(target, cell, type, after)
      : rewriting(target, cell, after);
    const renamed = converts ? `It is a ${type} cell now, with a new id. ` : '';
    return {
      title: titleOf(converts, runs, trans),
      changes,
      code: runs ? after : undefined,
      cell: target.ref(cellId),
      ...suspectLoss(before, after, trans),
      async run(control) {
        const edited = renamed + readBack(target, cellId, before);
        if (!runs) {
          return { text: edited };
        }
        const budget = context.budget - countTokens(edited);
        const result = await runCell(
          target,
          cellId,
          { ...context, budget },
          control
        );
        // A block is the whole cell, so reading it back would only repeat it.
        return context.codeBlocks
          ? result
          : { ...result, text: `${edited}\n\n${result.text}` };
      }
    };
  }
});

function rewriting(
  { path: notebook }: Target,
  { id: cellId, type: cellType, source: before }: Cell,
  after: string
): { cellId: string; changes: CellChange[] } {
  return {
    cellId,
    changes: [{ kind: 'edit', notebook, cellId, cellType, before, after }]
  };
}

function titleOf(converts: boolean, runs: boolean, trans: Translation): string {
  if (converts) {
    return runs
      ? trans.__('Convert and run a cell')
      : trans.__('Convert a cell');
  }
  return runs ? trans.__('Edit and run a cell') : trans.__('Edit a cell');
}
