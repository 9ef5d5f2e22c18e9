import { z } from 'zod';
import { Translation } from '../../base/translation';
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
  preview: ({ cell_ids: ids }, notebook, trans) =>
    planned(new Target(notebook), ids, trans),
  async prepare({ cell_ids: given, notebook }, context) {
    const target = await Target.of(context, notebook);
    const { title, changes } = planned(target, given, context.trans);
    const ids = changes.map(change => change.cellId).reverse();
    const short = shortIds(target.notebook.cells());
    // The user may have rejected some of the deletions.
    const deleted = (): string[] => {
      const left = new Set(target.notebook.cells().map(cell => cell.id));
      return ids.filter(id => !left.has(id)).map(short);
    };
    return {
      title,
      changes,
      run: async () => ({ text: `Deleted ${deleted().join(', ')}.` })
    };
  }
});

/** From the bottom up, so that undo finds each cell's neighbour when it reinserts them. */
function planned(
  target: Target,
  given: string[],
  trans: Translation
): { title: string; changes: CellChange[] } {
  const ids = new Set(given.map(id => target.editableCell(id).id));
  const all = target.notebook.cells();
  const cells = all.filter(cell => ids.has(cell.id));
  const changes = cells.reverse().map((cell): CellChange => ({
    kind: 'delete',
    notebook: target.path,
    cellId: cell.id,
    cellType: cell.type,
    place: placeOf(all, cell.id),
    before: cell.source
  }));
  const title = trans._n('Delete a cell', 'Delete %1 cells', changes.length);
  return { title, changes };
}
