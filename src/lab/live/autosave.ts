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
    if (!saving && documents.autosave && context.canSave !== false) {
      await save(context);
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

/** JupyterLab marks a document clean when a save ends, even if it has changed since the save began. */
async function save(context: DocumentRegistry.Context): Promise<void> {
  const { model } = context;
  let changed = false;
  const note = (): void => void (changed = true);
  model.contentChanged.connect(note);
  try {
    await context.save();
  } finally {
    model.contentChanged.disconnect(note);
  }
  model.dirty ||= changed;
}
