import { z } from 'zod';
import { countTokens, cutMiddle, fitting } from '../../base/budget';
import { Cell } from '../../notebook/cell';
import { shortIds } from '../../notebook/cell-ids';
import { cellExcerpt, cellHead, OUTPUT_RULE } from '../../describe/cell-text';
import { drawnOutputs } from '../../describe/charts/drawn';
import { Refusal } from '../../base/errors';
import { Image } from '../../notebook/output';
import { describeOutputs, IMAGES_PER_RESULT } from '../../describe/output-text';
import { approved, cautionFor } from '../read-approval';
import { notebookArgument, otherNotebook, Target } from '../target';
import { defineTool, ToolResult } from '../tool';

/** Kept free for the line that says how to go on. */
const MARGIN = 60;

export const readNotebook = defineTool({
  name: 'read_notebook',
  description:
    'Read cells and outputs: cell_ids in full, else all, abridged. offset pages.',
  group: 'read',
  effect: 'read',
  schema: z.object({
    cell_ids: z.array(z.string()).optional(),
    offset: z.int().min(0).default(0),
    notebook: notebookArgument
  }),
  async prepare({ cell_ids: ids = [], offset, notebook }, context) {
    const { trans } = context;
    const budget = context.budget - MARGIN;
    const read = async (target: Target): Promise<ToolResult> =>
      ids.length > 0
        ? inFull(target, ids, offset, budget)
        : page(target, offset, budget);
    const file = await otherNotebook(context, notebook);
    const caution = file && (await cautionFor(file, context));
    if (file && caution) {
      // It is opened, and its kernel started, only once the user has agreed.
      return {
        title: trans.__('Read %1', file.path),
        caution,
        run: async () => ({
          ...(await read(await Target.at(context, file.path))),
          files: approved(file)
        })
      };
    }
    const target = await Target.at(context, file?.path);
    const [first, ...others] = ids.map(id => target.cell(id));
    return {
      title: first
        ? trans._n('Read a cell', 'Read %1 cells', others.length + 1)
        : trans.__('Read %1', target.notebook.path),
      cell: first && target.ref(first.id),
      run: () => read(target)
    };
  }
});

/** `offset` counts characters. */
async function inFull(
  target: Target,
  ids: string[],
  offset: number,
  budget: number
): Promise<ToolResult> {
  const cells = ids.map(id => target.cell(id));
  const drawn = await Promise.all(
    cells.map(cell => drawnOutputs(target.notebook, cell))
  );
  const images: Image[] = [];
  const parts = cells.map((cell, at) => {
    const attach = offset > 0 ? 0 : IMAGES_PER_RESULT - images.length;
    const outputs = describeOutputs(drawn[at] ?? [], attach);
    images.push(...outputs.images);
    return (
      cellHead(cell, target.short(cell.id)) +
      (outputs.text && OUTPUT_RULE + outputs.text)
    );
  });
  const whole = parts.join('\n');
  if (offset >= whole.length) {
    throw new Refusal(
      `With cell_ids, offset counts characters, and there are only ${whole.length}.`
    );
  }
  const text =
    offset > 0
      ? onward(whole, offset, budget)
      : cutMiddle(whole, budget, at => `repeat with offset=${at}`);
  return { text, images, shown: cells.map(cell => target.mark(cell)) };
}

function onward(text: string, offset: number, budget: number): string {
  const part = fitting(text.slice(offset), budget);
  const next = offset + part.length;
  return next < text.length
    ? `${part}\n[… ${text.length - next} more characters; repeat with offset=${next} …]`
    : part;
}

/** `offset` counts cells. */
function page(target: Target, offset: number, budget: number): ToolResult {
  const cells = target.notebook.cells();
  if (offset > 0 && offset >= cells.length) {
    throw new Refusal(`The notebook has only ${cells.length} cells.`);
  }
  const short = shortIds(cells);
  const tokens = {
    source: Math.floor(budget / 5),
    outputs: Math.max(40, Math.floor(budget / 30))
  };
  const shown: Cell[] = [];
  const parts: string[] = [];
  let left = budget;
  for (const cell of cells.slice(offset)) {
    const part = cellExcerpt(cell, short(cell.id), tokens);
    left -= countTokens(part) + 1;
    if (left < 0) {
      break;
    }
    shown.push(cell);
    parts.push(part);
  }
  const next = offset + shown.length;
  const more =
    next < cells.length
      ? [`[… ${cells.length - next} more cells; repeat with offset=${next} …]`]
      : [];
  const head = `${target.notebook.path}, cells ${offset + 1} to ${next} of ${cells.length}:`;
  return {
    text: [head, ...parts, ...more].join('\n'),
    shown: shown.map(cell => target.mark(cell))
  };
}
