import { Cell } from '../notebook/cell';
import { Shield } from '../privacy/shield';
import { serverParser } from '../server/live/parser';
import { Runs } from '../staleness/runs';
import { isPrivateCell } from './cell';
import { LiveKernel } from '../kernel-client/live/live-kernel';
import { Holder } from './document';
import { NotebookRecordStore } from './record-store';
import { watchCells } from './watch-cells';

/** The shield of an open notebook. It is told of tags, runs and restarts until the view is closed. */
export function shieldOf(
  holder: Holder,
  kernel: LiveKernel,
  runs: Runs,
  cells: () => Cell[],
  browser?: () => Storage
): Shield {
  const { context } = holder;
  const { serverSettings } = context.sessionContext.specsManager;
  const { watch } = kernel;
  const shield = new Shield({
    kernel,
    runs,
    cells,
    parse: serverParser(serverSettings),
    store: new NotebookRecordStore(context, serverSettings.baseUrl, browser),
    kernelId: () => watch.connection?.id
  });
  const stop = watchCells(context.model.sharedModel, cell =>
    shield.data.history.noteTag({ id: cell.id, private: isPrivateCell(cell) })
  );
  watch.message.connect((_, { header, metadata: { cellId }, content }) => {
    const isRun = header.msg_type === 'execute_request' && 'code' in content;
    if (
      isRun &&
      typeof cellId === 'string' &&
      typeof content.code === 'string'
    ) {
      shield.data.noteRun(content.code, cellId);
    }
  }, holder);
  watch.lost.connect((_, cause) => {
    // Closing the view counts as a shutdown too. After a real one, the next kernel has another id.
    if (cause !== 'shut down' && !holder.isDisposed) {
      shield.data.noteRestart(cells());
    }
  }, holder);
  holder.disposed.connect(() => {
    stop();
    shield.dispose();
  });
  return shield;
}
