import { z } from 'zod';
import { countTokens } from '../../workspace/budget';
import { Refusal } from '../../workspace/errors';
import { restoreEncoded } from '../../workspace/plain-text';
import { restoreSecrets } from '../../workspace/privacy/secrets';
import { replaceOnce } from '../../workspace/replace';
import { checkCanRun, runCell } from '../run';
import { notebookArgument, Target } from '../target';
import { defineTool } from '../tool';
import { readBack } from './read-back';
import { suspectLoss } from './suspect-loss';

/** A source after an edit, with what the model was not shown put back. */
export function editedSource(
  before: string,
  replace: string,
  find?: string
): string {
  const text = restoreSecrets(restoreEncoded(replace, before), before);
  return find === undefined
    ? text
    : replaceOnce(before, restoreEncoded(find, before), text);
}

export const editCell = defineTool({
  name: 'edit_cell',
  description:
    'Replace the exact, unique text find in a cell, or without find its whole source. run: then run it.',
  group: 'edit',
  schema: z.object({
    cell_id: z.string(),
    replace: z.string(),
    find: z.string().optional(),
    run: z.boolean().default(false),
    notebook: notebookArgument
  }),
  async prepare({ cell_id: id, replace, find, run, notebook }, context) {
    const { trans } = context;
    const target = await Target.of(context, notebook);
    const {
      id: cellId,
      type: cellType,
      source: before
    } = target.editableCell(id);
    const after = editedSource(before, replace, find);
    const runs = run && cellType === 'code';
    if (runs) {
      checkCanRun(target, context);
    } else if (after === before) {
      throw new Refusal('The cell already reads so. Nothing was changed.');
    }
    return {
      title: runs ? trans.__('Edit and run a cell') : trans.__('Edit a cell'),
      changes: [
        { kind: 'edit', notebook: target.path, cellId, cellType, before, after }
      ],
      code: runs ? after : undefined,
      cell: target.ref(cellId),
      ...suspectLoss(before, after, trans),
      async run(control) {
        const edited = readBack(target, cellId, before);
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
        return { ...result, text: `${edited}\n\n${result.text}` };
      }
    };
  }
});
