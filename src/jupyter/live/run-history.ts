import { DocumentRegistry } from '@jupyterlab/docregistry';
import { INotebookModel } from '@jupyterlab/notebook';
import { KernelMessage } from '@jupyterlab/services';
import { Runs } from '../../workspace/dataflow/runs';
import { KernelWatch } from './kernel-watch';
import { readCell } from './live-cell';
import { parentOf } from './shell-queue';

type Context = DocumentRegistry.IContext<INotebookModel>;

/** All views of a document share its runs. */
const known = new WeakMap<Context, Runs>();

/** The runs of a document's cells: first those that the file tells of, then those that the page sends. */
export function runsOf(context: Context, watch: KernelWatch): Runs {
  const runs = known.get(context) ?? new Runs();
  if (!known.has(context)) {
    known.set(context, runs);
    void context.ready.then(() => {
      for (const model of context.model.cells) {
        runs.of(readCell(model, watch.passwords));
      }
      runs.nextKernel();
      follow(watch, runs);
    });
  }
  return runs;
}

function follow(watch: KernelWatch, runs: Runs): void {
  const cellIds = new Map<string | undefined, string>();
  watch.lost.connect(() => {
    cellIds.clear();
    runs.nextKernel();
  });
  watch.message.connect((_, message) => {
    const { header, metadata } = message;
    if (header.msg_type === 'execute_request') {
      if (typeof metadata.cellId === 'string') {
        cellIds.set(header.msg_id, metadata.cellId);
      }
    } else if (KernelMessage.isExecuteInputMsg(message)) {
      const request = parentOf(message).msg_id;
      const { code, execution_count: count } = message.content;
      const id = cellIds.get(request);
      if (id !== undefined && typeof count === 'number') {
        cellIds.delete(request);
        runs.record(id, count, code);
      }
    }
  });
}
