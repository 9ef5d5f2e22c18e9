import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, NO_PROFILE, test as base } from './fixtures';
import { Chat } from './harness/chat';
import { commandLine } from './harness/command';
import { notebookOf } from './harness/notebook';

interface Result {
  failed: boolean;
  text: string;
  images: number;
}

interface Agent {
  client: Client;
  call(name: string, args: object, options?: object): Promise<Result>;
}

const test = base.extend<{
  /** Starts `sidecell mcp` in a folder of the server, as an outside agent does. */
  connect: (args?: string[], cwd?: string) => Promise<Agent>;
}>({
  connect: async ({ server }, use) => {
    const clients: Client[] = [];
    await use(async (args = [], cwd = '') => {
      const client = new Client({ name: 'Test agent', version: '1' });
      clients.push(client);
      const line = commandLine(server, ['mcp', ...args], { cwd });
      await client.connect(new StdioClientTransport(line));
      return {
        client,
        async call(name, args, options) {
          const request = { name, arguments: { ...args } };
          const { content, isError } = await client.callTool(request, options);
          return {
            failed: Boolean(isError),
            text: content.map(it => ('text' in it ? it.text : '')).join(''),
            images: content.filter(it => it.type === 'image').length
          };
        }
      };
    });
    await Promise.all(clients.map(client => client.close()));
  }
});

test.use({ setup: NO_PROFILE });

const PLOT =
  "from IPython.display import Image\nimport base64\nImage(base64.b64decode('iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='))";

test('an outside agent works in the open notebook, is asked about, and is undone', async ({
  connect,
  sidecell
}) => {
  const notebook = 'work/a.ipynb';
  const secret = {
    source: 'pin = 987654',
    metadata: { tags: ['sidecell-private'] }
  };
  await sidecell.openNotebook(['x = 1', secret], { path: notebook });
  await sidecell.runAll();
  const { call } = await connect([], 'work');

  const read = await call('read_notebook', { notebook: 'a.ipynb' });
  expect(read.text).toContain('x = 1');
  expect(read.text).not.toContain('987654');

  const run = { notebook: 'a.ipynb', code: 'x += 1\nx' };
  const patience = { timeout: 500, onprogress: () => {} };
  await expect(call('execute_cell', run, patience)).rejects.toThrow(
    /timed out/
  );
  const chat = await Chat.open(sidecell);
  await expect(chat.transcript).toContainText('Calls from Test agent');
  await chat.decide('x += 1', 'Allow for this task');
  expect((await call('execute_cell', run)).text).toMatch(
    /\b2\b[^]*<notebook_changes>/
  );
  expect((await call('execute_cell', { code: PLOT })).images).toBe(1);
  expect(await sidecell.sources(notebook)).toHaveLength(4);

  await sidecell.command('sidecell:undo');
  expect(await sidecell.sources(notebook)).toHaveLength(2);
  const check = { code: 'print("x is", x)', scratch: true };
  expect((await call('execute_cell', check)).text).toContain('x is 1');
});

test('a closed notebook is worked on as far as --approve goes, and then in its page @slow', async ({
  connect,
  server,
  sidecell
}) => {
  const notebook = 'a.ipynb';
  server.write(notebook, notebookOf(['1']));
  const reader = await connect();
  const refused = await reader.call('execute_cell', {
    notebook,
    code: 'y = 0'
  });
  expect(refused.text).toContain('--approve edit,execute');
  await reader.client.close();

  const { call } = await connect(['--approve', 'edit,execute']);
  await call('execute_cell', { notebook, code: 'y = 20' });
  const shown = { notebook, code: 'print(y + 1)' };
  expect((await call('execute_cell', shown)).text).toContain('21');
  expect(server.read(notebook)).toContain('"21\\n"');
  expect(server.read(notebook)).not.toContain('y = 0');

  server.write(notebook, server.read(notebook).replace('y = 20', 'y = 30'));
  await call('insert_cell', { notebook, source: 'z = 1' });
  expect(server.read(notebook)).toMatch(/y = 30[^]*z = 1/);

  await sidecell.set({ autoApprove: ['read', 'edit', 'execute'] });
  await sidecell.open(notebook);
  const live = { notebook, code: 'print(y + 2)' };
  expect((await call('execute_cell', live)).text).toContain('22');
  expect((await sidecell.sources(notebook)).at(-1)).toBe('print(y + 2)');

  expect((await call('create_notebook', { path: 'b' })).failed).toBe(false);
  expect(JSON.parse(server.read('b.ipynb')).nbformat).toBe(4);
});
