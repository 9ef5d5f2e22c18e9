import { NotebookPanel } from '@jupyterlab/notebook';
import { Cell } from '../../notebook/cell';
import { Shield } from '../../privacy/shield';
import { serverParser } from '../../server/live/parser';
import { Runs } from '../../staleness/runs';
import { isPrivateCell } from './live-cell';
import { LiveKernel } from './live-kernel';
import { NotebookRecordStore } from './record-store';
import { watchCells } from './watch-cells';

/** The shield of an open notebook. It is told of tags, runs and restarts until the view is closed. */
export function shieldOf(
  panel: NotebookPanel,
  kernel: LiveKernel,
  runs: Runs,
  cells: () => Cell[]
): Shield {
  const { context, sessionContext } = panel;
  const { serverSettings } = sessionContext.sessionManager;
  const { watch } = kernel;
  const shield = new Shield({
    kernel,
    runs,
    cells,
    parse: serverParser(serverSettings),
    store: new NotebookRecordStore(context, serverSettings?.baseUrl ?? ''),
    kernelId: () => watch.connection?.id
  });
  const stop = watchCells(context.model, cell =>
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
  }, panel);
  watch.lost.connect((_, cause) => {
    // Closing the view counts as a shutdown too. After a real one, the next kernel has another id.
    if (cause !== 'shut down' && !panel.isDisposed) {
      shield.data.noteRestart(cells());
    }
  }, panel);
  panel.disposed.connect(() => {
    stop();
    shield.dispose();
  });
  return shield;
}
