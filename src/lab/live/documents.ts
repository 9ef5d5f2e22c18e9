import { JupyterFrontEnd } from '@jupyterlab/application';
import { IDocumentManager } from '@jupyterlab/docmanager';
import { INotebookContent } from '@jupyterlab/nbformat';
import { NotebookPanel } from '@jupyterlab/notebook';
import { Message, MessageLoop } from '@lumino/messaging';
import { Widget } from '@lumino/widgets';
import { Refusal } from '../../base/errors';
import { kernelFor } from '../../kernel-client/live/kernel-choice';
import { readNotebook } from '../../server/notebook-files';

/** Opens a notebook in a tab behind the others. Whatever JupyterLab would meet with a dialog is settled first. */
export async function openBehind(
  documents: IDocumentManager,
  shell: JupyterFrontEnd.IShell,
  path: string
): Promise<NotebookPanel> {
  const { contents, kernelspecs } = documents.services;
  const file = await readNotebook(contents, path);
  await kernelspecs.ready;
  const { metadata } = file.content as INotebookContent;
  const name = kernelFor(metadata, kernelspecs.specs);
  const shown = [...shell.widgets('main')].filter(it => it.isVisible);
  const panel = documents.openOrReveal(path, 'Notebook', undefined, {
    activate: false
  });
  if (!(panel instanceof NotebookPanel)) {
    throw new Refusal(`${path} cannot be opened as a notebook.`);
  }
  const covered = shown.find(it => !it.isVisible);
  if (covered) {
    uncover(covered, panel, shell);
  }
  // `openOrReveal` takes no preference in JupyterLab 4.2. The kernel starts once the file has loaded.
  const { sessionContext } = panel;
  sessionContext.kernelPreference = {
    ...sessionContext.kernelPreference,
    ...(name ? { name } : { shouldStart: false })
  };
  return panel;
}

/** Older versions of JupyterLab activate a document whatever is asked. This goes back before the focus moves. */
function uncover(
  covered: Widget,
  opened: Widget,
  shell: JupyterFrontEnd.IShell
): void {
  const hook = (_: unknown, { type }: Message): boolean =>
    type !== 'activate-request';
  [covered, opened].forEach(it => MessageLoop.installMessageHook(it, hook));
  shell.activateById(covered.id);
  MessageLoop.flush();
  [covered, opened].forEach(it => MessageLoop.removeMessageHook(it, hook));
}

/** Tells JupyterLab's focus trackers that a widget has had the focus, without moving the real one. */
export function touch(widget: Widget): void {
  widget.node.dispatchEvent(new FocusEvent('focus'));
  if (!widget.node.contains(document.activeElement)) {
    widget.node.dispatchEvent(new FocusEvent('blur'));
  }
}
