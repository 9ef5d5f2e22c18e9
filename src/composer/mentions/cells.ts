import { Attachment } from '../../task/attachment';
import { cutMiddle } from '../../base/budget';
import { Cell } from '../../notebook/cell';
import { shortIds } from '../../notebook/cell-ids';
import { cellHead, OUTPUT_RULE } from '../../describe/cell-text';
import { drawnOutputs } from '../../describe/charts/drawn';
import { describeOutputs, IMAGES_PER_RESULT } from '../../describe/output-text';
import { firstLine } from '../../base/plain-text';
import { Translation } from '../../base/translation';
import { Notebook } from '../../workspace/workspace';
import { MentionSource } from './mention';

const OUTPUT_TOKENS = 1500;
const DETAIL_LENGTH = 200;

function labelOf(index: number, trans: Translation): string {
  return trans.__('Cell %1', index + 1);
}

/** The attachments for one cell: its source and outputs, followed by its plots. */
export async function cellAttachments(
  cell: Cell,
  notebook: Notebook,
  trans: Translation
): Promise<Attachment[]> {
  const cells = notebook.cells();
  const index = cells.findIndex(({ id }) => id === cell.id);
  const { text, images } = describeOutputs(
    await drawnOutputs(notebook, cell),
    IMAGES_PER_RESULT
  );
  const head = cellHead(cell, shortIds(cells)(cell.id));
  const outputs = text && OUTPUT_RULE + cutMiddle(text, OUTPUT_TOKENS);
  const plot = trans.__('Image of cell %1', index + 1);
  return [
    { kind: 'cell', label: labelOf(index, trans), text: head + outputs },
    ...images.map(image => ({ kind: 'image', label: plot, image }))
  ];
}

/** The mention key of a cell. Pass `notebook` if the cell is not in the task's notebook. */
export function cellKey(id: string, notebook?: string): string {
  return notebook === undefined ? id : `${id}\n${notebook}`;
}

export const cellSource: MentionSource = {
  id: 'cells',

  async suggest(_, { workspace, trans }) {
    const notebook = await workspace.notebook();
    const mentions = notebook
      .cells()
      .map((cell, index) => ({
        key: cellKey(cell.id),
        kind: 'cell',
        label: labelOf(index, trans),
        detail: cell.private
          ? ''
          : firstLine(cell.source.replace(/\s+/g, ' '), DETAIL_LENGTH)
      }))
      .filter(({ detail }) => detail);
    const isActive = ({ key }: { key: string }): number =>
      Number(key === notebook.activeCellId);
    return mentions.sort((a, b) => isActive(b) - isActive(a));
  },

  async read(key, { workspace, trans }) {
    const [id, path] = key.split('\n');
    const notebook = await workspace.notebook(path);
    const cell = notebook.cells().find(each => each.id === id);
    if (!cell) {
      throw new Error(trans.__('The cell is no longer in the notebook.'));
    }
    if (cell.private) {
      throw new Error(trans.__('The cell is private.'));
    }
    const attachments = await cellAttachments(cell, notebook, trans);
    return attachments.map(attachment => ({
      ...attachment,
      label: path
        ? trans.__('%1 of %2', attachment.label, path)
        : attachment.label
    }));
  }
};
