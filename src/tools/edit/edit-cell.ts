import { z } from 'zod';
import { countTokens } from '../../base/budget';
import { CELL_TYPES } from '../../notebook/cell';
import { CellChange } from '../../notebook/change';
import { Refusal } from '../../base/errors';
import { escapePrices } from '../../figures/dollars';
import { restoreHidden } from '../../privacy/stand-ins';
import { withUnixLineEnds } from '../../workspace/files';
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
  cell_type: z.enum(CELL_TYPES).optional(),
  run: z.boolean().default(false),
  notebook: notebookArgument
});
type CellEdit = z.infer<typeof schema>;

/** A source after an edit, with what the model was not shown put back. */
function editedSource(
  before: string,
  { replace, find, cell_type: type }: CellEdit
): string {
  if (replace === undefined) {
    if (find || !type) {
      throw new Refusal('"replace" is missing. Give it the new text.');
    }
    return before;
  }
  const text = withUnixLineEnds(replace);
  return find
    ? replaceOnce(before, withUnixLineEnds(find), text)
    : restoreHidden(text, before);
}

export const editCell = defineTool({
  name: 'edit_cell',
  description:
    'Replace the exact, unique text find in a cell, or without find its whole source. run: then run it.',
  group: 'edit',
  schema,
  preview: (edit, notebook, trans) =>
    planned(new Target(notebook), edit, trans),
  async prepare(edit, context) {
    const { trans } = context;
    const target = await Target.of(context, edit.notebook);
    const { title, cellId, changes, code, before, after, converts } = planned(
      target,
      edit,
      trans
    );
    const runs = code !== undefined;
    if (runs) {
      checkCanRun(target, context);
    } else if (after === before && !converts) {
      throw new Refusal('The cell already reads so. Nothing was changed.');
    }
    const renamed = converts
      ? `It is a ${edit.cell_type} cell now, with a new id. `
      : '';
    return {
      title,
      changes,
      code,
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

interface Planned {
  title: string;
  /** A cell that gets another type gets another id. */
  cellId: string;
  changes: CellChange[];
  code: string | undefined;
  before: string;
  after: string;
  converts: boolean;
}

function planned(target: Target, edit: CellEdit, trans: Translation): Planned {
  const cell = target.editableCell(edit.cell_id);
  const { id: cellId, source } = cell;
  // An editor's lines end in LF, as a model's do, however the notebook was saved.
  const before = withUnixLineEnds(source);
  const edited = editedSource(before, edit);
  const cellType = edit.cell_type ?? cell.type;
  const after = cellType === 'markdown' ? escapePrices(edited, before) : edited;
  const converts = cellType !== cell.type;
  const code = edit.run && cellType === 'code' ? after : undefined;
  const change = {
    notebook: target.path,
    cellId,
    cellType,
    before: source,
    after
  };
  const written = converts
    ? conversion(target, cell, cellType, after)
    : { cellId, changes: [{ kind: 'edit' as const, ...change }] };
  const title = titleOf(converts, code !== undefined, trans);
  return { ...written, title, code, before, after, converts };
}

function titleOf(converts: boolean, runs: boolean, trans: Translation): string {
  if (converts) {
    return runs
      ? trans.__('Convert and run a cell')
      : trans.__('Convert a cell');
  }
  return runs ? trans.__('Edit and run a cell') : trans.__('Edit a cell');
}
