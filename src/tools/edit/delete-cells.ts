import { z } from 'zod';
import { placeOf, shortIds } from '../../notebook/cell-ids';
import { CellChange } from '../../notebook/change';
import { notebookArgument, Target } from '../target';
import { defineTool } from '../tool';

export const deleteCells = defineTool({
  name: 'delete_cells',
  description: 'Delete cells.',
  group: 'edit',
  schema: z.object({
    cell_ids: z.array(z.string()).min(1),
    notebook: notebookArgument
  }),
  preview: ({ cell_ids: ids }, notebook) => ({
    changes: deletions(new Target(notebook), ids)
  }),
  async prepare({ cell_ids: given, notebook }, context) {
    const target = await Target.of(context, notebook);
    const changes = deletions(target, given);
    const ids = changes.map(change => change.cellId).reverse();
    const short = shortIds(target.notebook.cells());
    // The user may have rejected some of the deletions.
    const deleted = (): string[] => {
      const left = new Set(target.notebook.cells().map(cell => cell.id));
      return ids.filter(id => !left.has(id)).map(short);
    };
    return {
      title: context.trans._n('Delete a cell', 'Delete %1 cells', ids.length),
      changes,
      run: async () => ({ text: `Deleted ${deleted().join(', ')}.` })
    };
  }
});

/** From the bottom up, so that undo finds each cell's neighbour when it reinserts them. */
function deletions(target: Target, given: string[]): CellChange[] {
  const ids = new Set(given.map(id => target.editableCell(id).id));
  const all = target.notebook.cells();
  const cells = all.filter(cell => ids.has(cell.id));
  return cells.reverse().map(cell => ({
    kind: 'delete',
    notebook: target.path,
    cellId: cell.id,
    cellType: cell.type,
    place: placeOf(all, cell.id),
    before: cell.source
  }));
}
