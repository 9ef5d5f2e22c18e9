import { countTokens } from '../base/budget';
import { escapePrices } from '../figures/dollars';
import { CellType } from '../notebook/cell';
import { newId } from '../notebook/cell-ids';
import { CellChange } from '../notebook/change';
import { withUnixLineEnds } from '../workspace/files';
import { Notebook } from '../workspace/workspace';
import { checkCanRun, runCell } from './run';
import { Target } from './target';
import { Proposal, ToolContext } from './tool';

interface Insertion {
  cellId: string;
  changes: CellChange[];
}

/** The changes that add a cell after another, or at the end in place of a trailing empty cell. */
export function insertion(
  target: Target,
  cellType: CellType,
  text: string,
  after?: string
): Insertion {
  const given = withUnixLineEnds(text);
  const source = cellType === 'markdown' ? escapePrices(given) : given;
  const notebook = target.path;
  const last = target.notebook.cells().at(-1);
  const place = after ? target.place(after) : (last?.id ?? null);
  const cellId = newId();
  const insert = { notebook, cellId, cellType, place, after: source };
  const changes: CellChange[] = [{ kind: 'insert', ...insert }];
  if (after || !last?.editable || !last.deletable || last.source.trim()) {
    return { cellId, changes };
  }
  const empty = {
    notebook,
    cellId: last.id,
    cellType: last.type,
    before: last.source
  };
  if (last.type === cellType) {
    const fill: CellChange = { kind: 'edit', ...empty, after: source };
    return { cellId: last.id, changes: [fill] };
  }
  const above = target.notebook.cells().at(-2)?.id ?? null;
  changes.push({ kind: 'delete', ...empty, place: above });
  return { cellId, changes };
}

/** For a preview. The calls of one reply cannot all take the place of the same empty cell. */
export function previewOfInsertion(
  notebook: Notebook,
  cellType: CellType,
  source: string,
  after = notebook.cells().at(-1)?.id
): Insertion {
  return insertion(new Target(notebook), cellType, source, after);
}

export interface NewCell {
  title: string;
  code: string;
  /** The call's own `notebook` and `after` arguments. */
  notebook?: string;
  after?: string;
}

/** Proposes to add a code cell and run it. The result is what the cell then shows. */
export async function proposeNewCell(
  context: ToolContext,
  { title, code, notebook, after }: NewCell
): Promise<Proposal> {
  const target = await Target.of(context, notebook);
  checkCanRun(target, context);
  const { cellId, changes } = insertion(target, 'code', code, after);
  return {
    title,
    changes,
    code,
    cell: target.ref(cellId),
    async run(control) {
      // Without this, models add a mended copy and leave the cell that fails.
      const advice = `\nThe cell is in the notebook. Fix it with edit_cell (cell_id "${target.short(cellId)}", run true), and add no copy.`;
      const budget = context.budget - countTokens(advice);
      const result = await runCell(
        target,
        cellId,
        { ...context, budget },
        control
      );
      const cell = target.notebook.cells().find(({ id }) => id === cellId);
      return cell?.failed && !result.unfinished && !context.codeBlocks
        ? { ...result, text: result.text + advice }
        : result;
    }
  };
}
