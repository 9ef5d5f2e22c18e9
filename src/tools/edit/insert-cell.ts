import { z } from 'zod';
import { Translation } from '../../base/translation';
import { CELL_TYPES, CellType } from '../../notebook/cell';
import { insertion, previewOfInsertion } from '../new-cell';
import { notebookArgument, Target } from '../target';
import { defineTool } from '../tool';
import { readBack } from './read-back';

export const insertCell = defineTool({
  name: 'insert_cell',
  description:
    'Add Markdown, or code without running it. after: a cell id or "top"; default the end.',
  group: 'edit',
  schema: z.object({
    source: z.string(),
    cell_type: z.enum(CELL_TYPES).default('code'),
    after: z.string().optional(),
    notebook: notebookArgument
  }),
  preview: ({ source, cell_type: type, after }, notebook, trans) => ({
    title: titleOf(type, trans),
    ...previewOfInsertion(notebook, type, source, after)
  }),
  async prepare({ source, cell_type: type, after, notebook }, context) {
    const target = await Target.of(context, notebook);
    const { cellId, changes } = insertion(target, type, source, after);
    return {
      title: titleOf(type, context.trans),
      changes,
      cell: target.ref(cellId),
      run: async () => ({ text: `Added. ${readBack(target, cellId, '')}` })
    };
  }
});

function titleOf(type: CellType, trans: Translation): string {
  return type === 'markdown'
    ? trans.__('Add a Markdown cell')
    : trans.__('Add a cell');
}
