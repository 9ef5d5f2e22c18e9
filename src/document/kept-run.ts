import type { ICodeCell } from '@jupyterlab/nbformat';
import { JoinedRun } from '../kernel-client/live/joined-run';
import { LiveKernel } from '../kernel-client/live/live-kernel';
import { Run } from '../notebook/kernel';
import { RunRecord } from '../server/kept-runs';
import { Runs } from '../staleness/runs';

/** Puts a run's state into its cell. `count` is undefined while it runs. */
type Show = (outputs: ICodeCell['outputs'], count?: number | null) => void;

/** Follows a run that another page or process has sent, as its cell's widget would. */
export function joinInCell(
  record: RunRecord,
  { keeper, watch }: LiveKernel,
  runs: Runs,
  show: Show
): Run {
  const { cellId, code } = record.sent;
  const outputs = (): ICodeCell['outputs'] =>
    run.gathered.cell.stored(run.executionCount) as ICodeCell['outputs'];
  const run: JoinedRun = new JoinedRun(record, keeper.server, watch, () =>
    show(outputs())
  );
  void run.done.then(({ status }) => {
    const count = run.executionCount;
    if (cellId && count !== null && status !== 'kernel-lost') {
      runs.record(cellId, count, code).failed = status === 'error';
    }
    show(outputs(), count);
  });
  return run;
}
