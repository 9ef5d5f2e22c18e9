import { INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';
import { Leases } from '../task/leases';

/** Tells the server which notebooks this page has open, so that nobody else writes over them. */
export function announceOpenNotebooks(
  tracker: INotebookTracker,
  leases: Leases
): void {
  const announce = ({ context, disposed }: NotebookPanel): void => {
    let release = leases.announce(context.path, 'open');
    const move = (): void => {
      release();
      release = leases.announce(context.path, 'open');
    };
    context.pathChanged.connect(move);
    disposed.connect(() => {
      context.pathChanged.disconnect(move);
      release();
    });
  };
  tracker.forEach(announce);
  tracker.widgetAdded.connect((_, panel) => announce(panel));
}
