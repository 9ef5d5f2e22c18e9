import { KernelMessage } from '@jupyterlab/services';
import { reportIn } from '../staleness/observation';
import { CellRun, Runs } from '../staleness/runs';
import { KernelWatch } from '../kernel-client/live/kernel-watch';
import { readCell } from './cell';
import { parentOf, stateIn } from '../kernel-client/live/shell-queue';
import { NotebookDocument } from './document';

/** All views of a document share its runs. */
const known = new WeakMap<NotebookDocument, Runs>();

/** The runs of a document's cells: first those that the file tells of, then those that the page sends. */
export function runsOf(context: NotebookDocument, watch: KernelWatch): Runs {
  const runs = known.get(context) ?? new Runs();
  if (!known.has(context)) {
    known.set(context, runs);
    void context.ready.then(() => {
      for (const cell of context.model.sharedModel.cells) {
        runs.of(readCell(cell, watch));
      }
      runs.nextKernel();
      follow(watch, runs);
    });
  }
  return runs;
}

/** A request for a cell. Its reply and its other messages may come in either order. */
interface Request {
  cellId: string;
  /** How many of its reply and its idle status are still to come. */
  awaited: number;
  run?: CellRun;
  observed?: CellRun['observed'];
}

function follow(watch: KernelWatch, runs: Runs): void {
  /** The requests that the page has sent for cells, until they end. */
  const requests = new Map<unknown, Request>();
  watch.lost.connect(() => {
    requests.clear();
    runs.nextKernel();
  });
  watch.message.connect((_, message) => {
    const { cellId } = message.metadata;
    const { msg_id: id, msg_type: type } = message.header;
    const parent = parentOf(message).msg_id;
    const request = requests.get(parent);
    countIn(message, runs);
    if (type === 'execute_request' && typeof cellId === 'string') {
      requests.set(id, { cellId, awaited: 2 });
    } else if (request && KernelMessage.isExecuteInputMsg(message)) {
      const { code, execution_count: count } = message.content;
      request.run = runs.record(request.cellId, count ?? 0, code);
      request.run.observed = request.observed;
    } else if (KernelMessage.isExecuteInputMsg(message)) {
      runs.sentByOthers(message.content.execution_count ?? 0);
    } else if (request?.run && KernelMessage.isErrorMsg(message)) {
      request.run.failed = true;
    } else if (type === 'execute_reply') {
      const report = reportIn(message.content);
      if (report) {
        runs.consumables = report.consumables;
        runs.modules = report.modules ?? undefined;
      }
      if (request) {
        (request.run ?? request).observed = report?.run;
      }
    }
    const ends = type === 'execute_reply' || stateIn(message) === 'idle';
    if (request && ends && --request.awaited === 0) {
      requests.delete(parent);
    }
  });
}

/** A cell's input carries its own count, and a reply that of the last cell to have run. */
function countIn(
  { header, content }: KernelMessage.IMessage,
  runs: Runs
): void {
  const count = 'execution_count' in content ? content.execution_count : null;
  if (typeof count === 'number') {
    runs.counted(count - Number(header.msg_type === 'execute_input'));
  }
}
