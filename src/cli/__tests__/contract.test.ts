import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { CONTRACT } from '../../workspace/__tests__/notebook-contract';
import { FileDocument } from '../notebook/file-document';
import { FileNotebook } from '../notebook/file-notebook';
import { PrivateServer } from '../server/private-server';
import { Server } from '../server/server';

const PYTHON = resolve(
  process.platform === 'win32' ? '.venv/Scripts/python' : '.venv/bin/python'
);

jest.setTimeout(120_000);

let root, own, document, notebook;

beforeAll(async () => {
  // JupyterLab's libraries tell of each connection, and Yjs of each new cell.
  jest.spyOn(console, 'debug').mockImplementation();
  jest.spyOn(console, 'warn').mockImplementation();
  root = mkdtempSync(join(tmpdir(), 'sidecell-test-'));
  const empty = { nbformat: 4, nbformat_minor: 5, metadata: {}, cells: [] };
  writeFileSync(join(root, 'a.ipynb'), JSON.stringify(empty));
  const env = {
    ...process.env,
    PYTHONPATH: resolve('.'),
    IPYTHONDIR: join(root, '.ipython'),
    JUPYTER_CONFIG_DIR: join(root, '.config'),
    JUPYTER_DATA_DIR: join(root, '.data')
  };
  const script = resolve('jupyterlab_sidecell/cli/serve.py');
  own = new PrivateServer([PYTHON, script, root], env);
  document = await FileDocument.read(await Server.ofOwn(own), 'a.ipynb');
  notebook = new FileNotebook(document, () => undefined);
  await document.connect();
});

afterAll(async () => {
  await document?.sessionContext.close();
  await own.stop();
  rmSync(root, { recursive: true, force: true });
});

describe('a notebook in a file', () => {
  it.each(CONTRACT)('$name', async ({ cells, act, expected }) => {
    const { sharedModel } = document.model;
    sharedModel.deleteCellRange(0, sharedModel.cells.length);
    sharedModel.insertCells(
      0,
      cells.map((cell, at) => ({
        id: `c${at + 1}`,
        cell_type: 'code',
        ...(typeof cell === 'string' ? { source: cell } : cell)
      }))
    );
    await notebook.kernel.settled(new AbortController().signal);
    expect(await act(notebook)).toEqual(expected);
  });
});
