import { JupyterFrontEnd, LabShell } from '@jupyterlab/application';
import { DocumentRegistry, DocumentWidget } from '@jupyterlab/docregistry';
import { Widget } from '@lumino/widgets';

type Shell = JupyterFrontEnd.IShell;

/** False in Jupyter Notebook, whose main area holds one document and takes nothing else. */
export function hasTabs(shell: Shell): shell is LabShell {
  return shell instanceof LabShell;
}

/** Adds a tab to the main area, or below it where that has none. */
export function addTab(
  shell: Shell,
  tab: Widget,
  options?: DocumentRegistry.IOpenOptions
): void {
  shell.add(tab, hasTabs(shell) ? 'main' : 'down', options);
}

/** Takes the user to a file. Asked to open its page's own document, Jupyter Notebook would close it. */
export async function showDocument(
  { commands, shell }: JupyterFrontEnd,
  path: string
): Promise<void> {
  const front = shell.currentWidget;
  if (front instanceof DocumentWidget && front.context.path === path) {
    shell.activateById(front.id);
  } else {
    await commands.execute('docmanager:open', { path });
  }
}
