import type { ISharedCell } from '@jupyter/ydoc';
import { FIGURES_KEY } from '../figures/key';
import { ShownCell } from '../figures/shown-cell';
import { FigureTracker, StaleText } from '../figures/tracker';
import { parseOutputs } from '../notebook/output';
import { asCode, isRunning, outputTypes } from './cell';
import { NotebookDocument } from './document';

/** All views of a document share its tracker. */
const trackers = new WeakMap<NotebookDocument, FigureTracker>();

/** A document's Markdown cells with stale figures. It brings their metadata up to date. */
export function staleTextIn(context: NotebookDocument): StaleText[] {
  const tracker = trackers.get(context) ?? trackerFor(context);
  trackers.set(context, tracker);
  return tracker.check(context.model.sharedModel.cells.map(shown));
}

function trackerFor(context: NotebookDocument): FigureTracker {
  return new FigureTracker((id, record) => {
    const { model, contentsModel } = context;
    if (model.readOnly || contentsModel?.writable === false) {
      return;
    }
    const cell = model.sharedModel.cells.find(it => it.id === id);
    if (record) {
      cell?.setMetadata(FIGURES_KEY, record);
    } else {
      cell?.deleteMetadata(FIGURES_KEY);
    }
  });
}

function shown(cell: ISharedCell): ShownCell {
  const code = asCode(cell);
  return {
    id: cell.id,
    type: cell.cell_type,
    source: cell.source,
    running: isRunning(cell),
    get failed() {
      return outputTypes(cell).includes('error');
    },
    outputs: () => parseOutputs(code?.getOutputs() ?? []),
    record: () => cell.getMetadata(FIGURES_KEY)
  };
}
