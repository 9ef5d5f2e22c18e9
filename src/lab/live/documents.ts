import { PathExt } from '@jupyterlab/coreutils';
import { IDocumentManager } from '@jupyterlab/docmanager';
import { INotebookContent } from '@jupyterlab/nbformat';
import { NotebookPanel } from '@jupyterlab/notebook';
import { Contents, KernelSpec, ServerConnection } from '@jupyterlab/services';
import { Widget } from '@lumino/widgets';
import { messageOf, Refusal } from '../../base/errors';
import { matchingKernel } from './kernel-choice';

function isMissing(error: unknown): boolean {
  return (
    error instanceof ServerConnection.ResponseError &&
    error.response.status === 404
  );
}

/** Opens a notebook in a tab behind the others. Whatever JupyterLab would meet with a dialog is settled first. */
export async function openBehind(
  documents: IDocumentManager,
  path: string
): Promise<NotebookPanel> {
  const { contents, kernelspecs } = documents.services;
  const { metadata } = await read(contents, path);
  await kernelspecs.ready;
  const { specs } = kernelspecs;
  const namesKernel = metadata.kernelspec?.name || metadata.language_info?.name;
  const name = namesKernel ? matchingKernel(metadata, specs) : specs?.default;
  const panel = documents.openOrReveal(path, 'Notebook', undefined, {
    activate: false
  });
  if (!(panel instanceof NotebookPanel)) {
    throw new Refusal(`${path} cannot be opened as a notebook.`);
  }
  // `openOrReveal` takes no preference in JupyterLab 4.2. The kernel starts once the file has loaded.
  const { sessionContext } = panel;
  sessionContext.kernelPreference = {
    ...sessionContext.kernelPreference,
    ...(name ? { name } : { shouldStart: false })
  };
  return panel;
}

async function read(
  contents: Contents.IManager,
  path: string
): Promise<INotebookContent> {
  try {
    const file = await contents.get(path, { type: 'notebook', content: true });
    return file.content as INotebookContent;
  } catch (error) {
    throw new Refusal(
      isMissing(error)
        ? `There is no notebook at ${path}.`
        : `${path} cannot be opened as a notebook: ${messageOf(error)}`
    );
  }
}

/** Writes an empty notebook, and any missing folders above it. Never replaces a file. */
export async function createEmpty(
  contents: Contents.IManager,
  path: string,
  spec: KernelSpec.ISpecModel | undefined
): Promise<void> {
  if (await exists(contents, path)) {
    throw new Refusal(`${path} already exists. Choose another name.`);
  }
  const kernelspec = spec && {
    name: spec.name,
    display_name: spec.display_name,
    language: spec.language
  };
  const content = {
    nbformat: 4,
    nbformat_minor: 5,
    metadata: { kernelspec },
    cells: []
  };
  try {
    await makeFolder(contents, PathExt.dirname(path));
    await contents.save(path, { type: 'notebook', format: 'json', content });
  } catch (error) {
    throw new Refusal(`${path} could not be created: ${messageOf(error)}`);
  }
}

async function makeFolder(
  contents: Contents.IManager,
  path: string
): Promise<void> {
  if (path && !(await exists(contents, path))) {
    await makeFolder(contents, PathExt.dirname(path));
    await contents.save(path, { type: 'directory' });
  }
}

export async function exists(
  contents: Contents.IManager,
  path: string
): Promise<boolean> {
  try {
    await contents.get(path, { content: false });
    return true;
  } catch (error) {
    if (isMissing(error)) {
      return false;
    }
    throw error;
  }
}

/** Tells JupyterLab's focus trackers that a widget has had the focus, without moving the real one. */
export function touch(widget: Widget): void {
  widget.node.dispatchEvent(new FocusEvent('focus'));
  if (!widget.node.contains(document.activeElement)) {
    widget.node.dispatchEvent(new FocusEvent('blur'));
  }
}
