import { IDocumentManager } from '@jupyterlab/docmanager';
import { DocumentRegistry } from '@jupyterlab/docregistry';
import { Debouncer } from '@lumino/polling';

const DELAY = 1000;

/** A function that saves a document soon, if autosave is on, so that the file keeps up with the task's log. */
export function saveSoon(
  context: DocumentRegistry.Context,
  documents: IDocumentManager
): () => void {
  let saving = false;
  let postponed = false;
  const debouncer = new Debouncer(async () => {
    // Of two saves at once, the second would take the first for someone else's change.
    postponed = saving;
    if (
      !saving &&
      documents.autosave &&
      context.canSave !== false &&
      context.model.dirty
    ) {
      await context.save();
    }
  }, DELAY);
  // JupyterLab has already told the user of a failed save.
  const request = (): void => void debouncer.invoke().catch(() => undefined);
  context.saveState.connect((_, state) => {
    saving = state === 'started';
    if (!saving && postponed) {
      request();
    }
  });
  context.disposed.connect(() => debouncer.dispose());
  return request;
}
