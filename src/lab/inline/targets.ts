import { Cell, ICellModel, isCodeCellModel } from '@jupyterlab/cells';
import { NotebookPanel } from '@jupyterlab/notebook';
import type { Subject } from '../../composer/cell-actions/message';
import { isPrivate } from '../../privacy/tag';

/** Whether an action can be taken on a cell. `writable` says that the notebook may be changed. */
export type Applies = (cell: ICellModel, writable: boolean) => boolean;

export const hasSource: Applies = cell => cell.sharedModel.source.trim() !== '';

export const hasOutput: Applies = cell =>
  isCodeCellModel(cell) && cell.outputs.length > 0;

export const isEditable: Applies = (cell, writable) =>
  writable && cell.getMetadata('editable') !== false;

export const isEditableCode: Applies = (cell, writable) =>
  cell.type === 'code' &&
  hasSource(cell, writable) &&
  isEditable(cell, writable);

/** An interrupted cell shows a traceback, but has no fault to fix. */
export const isFixable: Applies = (cell, writable) => {
  const outputs = isCodeCellModel(cell) ? cell.outputs : undefined;
  const failed = Array.from({ length: outputs?.length ?? 0 }, (_, index) =>
    outputs?.get(index)
  ).some(
    output =>
      output?.type === 'error' && output.toJSON().ename !== 'KeyboardInterrupt'
  );
  return failed && isEditable(cell, writable);
};

export function isWritable({ context }: NotebookPanel): boolean {
  return !context.model.readOnly && context.contentsModel?.writable !== false;
}

/** The selected cells, or the one with `cellId`, to which an action applies. It never applies to a private cell. */
export function targetsIn(
  panel: NotebookPanel,
  applies: Applies,
  cellId?: unknown
): Cell[] {
  const { content } = panel;
  return content.widgets.filter(
    cell =>
      (cellId === undefined
        ? content.isSelectedOrActive(cell)
        : cell.model.id === cellId) && appliesTo(cell, panel, applies)
  );
}

export function appliesTo(
  { model }: Cell,
  panel: NotebookPanel,
  applies: Applies
): boolean {
  return applies(model, isWritable(panel)) && !isPrivate(model.metadata);
}

export function subjectOf(cells: readonly Cell[]): Subject {
  const cellIds = cells.map(({ model }) => model.id);
  const editor = cells.length === 1 && cells[0]?.editor;
  // A rendered Markdown cell keeps a selection that the user no longer sees.
  if (!editor || !editor.host.checkVisibility()) {
    return { cellIds };
  }
  const { start, end } = editor.getSelection();
  const ends = [start, end].map(position => editor.getOffsetAt(position));
  const text = editor.model.sharedModel.source.slice(
    Math.min(...ends),
    Math.max(...ends)
  );
  return { cellIds, selection: text.trim() ? text : undefined };
}
