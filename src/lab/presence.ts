import { INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';
import { Leases } from '../notebook/leases';

/** Tells the server which notebooks this page has open, so that nobody else writes over them. */
export function announceOpenNotebooks(
  tracker: INotebookTracker,
  leases: Leases
): void {
  const announce = ({ context, disposed }: NotebookPanel): void => {
    let { path } = context;
    const release = leases.announce(path, 'open');
    const move = (): void => {
      leases.move(path, context.path);
      path = context.path;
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
