import { z } from 'zod';
import { placeOf } from '../../notebook/cell-ids';
import { Refusal } from '../../base/errors';
import { Translation } from '../../base/translation';
import { cellLine } from '../../describe/cell-line';
import { shownSource } from '../../describe/cell-text';
import { Cell } from '../../notebook/cell';
import { notebookArgument, Target } from '../target';
import { defineTool } from '../tool';

const LINE_LENGTH = 40;

export const moveCell = defineTool({
  name: 'move_cell',
  description: 'Move a cell.',
  group: 'edit',
  schema: z.object({
    cell_id: z.string(),
    after: z.string(),
    notebook: notebookArgument
  }),
  preview: ({ cell_id: id }, notebook, trans) => ({
    title: titleOf(new Target(notebook).cell(id), trans)
  }),
  async prepare(args, context) {
    const target = await Target.of(context, args.notebook);
    const cell = target.cell(args.cell_id);
    const { id: cellId, type: cellType } = cell;
    const before = placeOf(target.notebook.cells(), cellId);
    const after = target.place(args.after);
    if (after === cellId || after === before) {
      throw new Refusal('The cell is there already.');
    }
    const where =
      after === null ? 'at the top' : `after ${target.short(after)}`;
    return {
      title: titleOf(cell, context.trans),
      changes: [
        { kind: 'move', notebook: target.path, cellId, cellType, before, after }
      ],
      cell: target.ref(cellId),
      run: async () => ({
        text: `Cell ${target.short(cellId)} is now ${where}.`
      })
    };
  }
});

function titleOf({ source }: Cell, trans: Translation): string {
  const line = cellLine(shownSource(source), LINE_LENGTH);
  return line ? trans.__('Move the cell “%1”', line) : trans.__('Move a cell');
}
