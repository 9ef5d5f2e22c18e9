import { CodeCell } from '@jupyterlab/cells';
import { NotebookPanel } from '@jupyterlab/notebook';
import { Widget } from '@lumino/widgets';
import { addToCell, removeFromCell } from './cell-slot';
import { appliesTo, isFixable } from './targets';

/** Keeps a button above the outputs of each cell that can be fixed. */
export function addFixButtons(
  panel: NotebookPanel,
  createButton: (cell: CodeCell) => Widget
): void {
  const watched = new WeakSet<CodeCell>();
  const watch = (cell: CodeCell): void => {
    let button: Widget | undefined;
    const update = (): void => {
      const fixable = appliesTo(cell, panel, isFixable);
      if (button && !fixable) {
        removeFromCell(cell, button);
        button = undefined;
      } else if (fixable && !button) {
        button = createButton(cell);
        void addToCell(cell, button, 'input');
      }
    };
    watched.add(cell);
    // With the cell as receiver, these end when it is disposed.
    cell.model.outputs.changed.connect((_, { newValues }) => {
      if (button || newValues.some(({ type }) => type === 'error')) {
        update();
      }
    }, cell);
    cell.model.metadataChanged.connect(update, cell);
    update();
  };
  const watchNew = (): void => {
    for (const cell of panel.content.widgets) {
      if (cell instanceof CodeCell && !watched.has(cell)) {
        watch(cell);
      }
    }
  };
  void panel.context.ready.then(() => {
    panel.content.model?.cells.changed.connect(watchNew, panel);
    watchNew();
  });
}
