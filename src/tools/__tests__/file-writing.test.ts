import { Seen } from '../../task/seen';
import { MemoryWorkspace } from '../../workspace/__tests__/memory';
import { applyChanges } from '../../workspace/apply';
import { editFile } from '../edit/edit-file';
import { writeFile } from '../edit/write-file';
import { readFile } from '../read/read-file';
import { callTool, prepare } from './harness';

/** A task that remembers what its calls have shown of files. */
function taskWith(files = {}) {
  const workspace = new MemoryWorkspace([], { files });
  const context = { workspace, seen: new Seen([]) };
  async function call(tool, args) {
    const result = await callTool(tool, args, context);
    Object.entries(result.files ?? {}).forEach(([path, mark]) =>
      context.seen.files.set(path, mark as string)
    );
    return result;
  }
  return { call, context, contents: workspace.files.contents };
}

const RAISE = { path: 'a.py', find: 'rate = 0.1', replace: 'rate = 0.2' };

it('creates a file and goes on editing it without another read', async () => {
  const { call, contents } = taskWith();
  await call(writeFile, { path: 'a.py', content: 'x\r\nrate = 0.1\r\ny\r\nz' });
  const { text } = await call(editFile, RAISE);
  expect(text).toBe(
    'Changed a.py. From line 1 it now reads:\nx\nrate = 0.2\ny'
  );
  await call(writeFile, { path: 'a.py', content: 'x\nrate = 0.3\ny\nz' });
  expect(contents.get('a.py')).toBe('x\nrate = 0.3\ny\nz');
});

it('refuses to build on text that the user has changed since it was read', async () => {
  const { call, contents } = taskWith({ 'a.py': 'rate = 0.1' });
  await call(readFile, { path: 'a.py' });
  contents.set('a.py', 'rate = 0.15');
  await expect(call(editFile, RAISE)).rejects.toThrow(
    'now holds:\nrate = 0.15'
  );
  await expect(call(writeFile, { path: 'a.py', content: '' })).rejects.toThrow(
    'has changed'
  );
  await call(readFile, { path: 'a.py' });
  await call(editFile, RAISE);
  expect(contents.get('a.py')).toBe('rate = 0.25');
});

it('keeps an edit that the user makes while the approval is open', async () => {
  const { context, contents } = taskWith({ 'a.py': 'rate = 0.1' });
  const { changes } = await prepare(editFile, RAISE, context);
  contents.set('a.py', 'rate = 0.25');
  await expect(applyChanges(context.workspace, changes)).rejects.toThrow(
    '0.25'
  );
  expect(contents.get('a.py')).toBe('rate = 0.25');
});

it('does not replace a file that was only outlined or patched', async () => {
  const { call } = taskWith({ 'a.py': 'rate = 0.1' });
  await call(readFile, { path: 'a.py', outline: true });
  await call(editFile, RAISE);
  await expect(call(writeFile, { path: 'a.py', content: '' })).rejects.toThrow(
    'you have not read it'
  );
});

it('points to the cell tools for a notebook', async () => {
  const { call } = taskWith({ 'sales.ipynb': '{}' });
  for (const path of ['sales.ipynb', 'new.IPYNB']) {
    await expect(call(writeFile, { path, content: '' })).rejects.toThrow(
      'edit_cell'
    );
  }
  await expect(
    call(editFile, { ...RAISE, path: 'sales.ipynb' })
  ).rejects.toThrow('edit_cell');
});

it('always has the user asked before configuration is written', async () => {
  const caution = async path =>
    (await prepare(writeFile, { path, content: 'x' })).caution;
  expect(await caution('.jupyter\\rules\\a.md')).toContain(
    '.jupyter/rules/a.md'
  );
  expect(await caution('notes.md')).toBeUndefined();
});

it('has the user asked before a placeholder replaces real code', async () => {
  const code = Array.from({ length: 80 }, (_, n) => `x${n} = ${n}`).join('\n');
  const { call } = taskWith({ 'a.py': code });
  await call(readFile, { path: 'a.py' });
  const content = 'x0 = 1\n# ... remainder as before';
  const { proposal } = await call(writeFile, { path: 'a.py', content });
  expect(proposal.caution).toBeTruthy();
});

it('does not write the mask of a key over the key', async () => {
  const { call } = taskWith({ 'a.py': 'KEY = "test-canary-123"' });
  await call(readFile, { path: 'a.py' });
  await expect(
    call(writeFile, { path: 'a.py', content: 'KEY = "[redacted key]"\nx = 1' })
  ).rejects.toThrow('stands for text');
});
