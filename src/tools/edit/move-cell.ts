import { z } from 'zod';
import { placeOf } from '../../notebook/cell-ids';
import { Refusal } from '../../base/errors';
import { notebookArgument, Target } from '../target';
import { defineTool } from '../tool';

export const moveCell = defineTool({
  name: 'move_cell',
  description: 'Move a cell.',
  group: 'edit',
  schema: z.object({
    cell_id: z.string(),
    after: z.string(),
    notebook: notebookArgument
  }),
  async prepare(args, context) {
    const target = await Target.of(context, args.notebook);
    const { id: cellId, type: cellType } = target.cell(args.cell_id);
    const before = placeOf(target.notebook.cells(), cellId);
    const after = target.place(args.after);
    if (after === cellId || after === before) {
      throw new Refusal('The cell is there already.');
    }
    const where =
      after === null ? 'at the top' : `after ${target.short(after)}`;
    return {
      title: context.trans.__('Move a cell'),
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
