import { PathExt } from '@jupyterlab/coreutils';
import { Contents, KernelSpec, ServerConnection } from '@jupyterlab/services';
import { messageOf, Refusal } from '../base/errors';

function isMissing(error: unknown): boolean {
  return (
    error instanceof ServerConnection.ResponseError &&
    error.response.status === 404
  );
}

export async function readNotebook(
  contents: Contents.IManager,
  path: string
): Promise<Contents.IModel> {
  try {
    return await contents.get(path, {
      type: 'notebook',
      content: true,
      hash: true
    });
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
