import { once } from 'node:events';
import { createServer } from 'node:http';
import { AddressInfo } from 'node:net';
import { EVERYTHING, expect, test } from './fixtures';
import { after, call, DONE, results } from './harness/script';

const path = 'q3/report.ipynb';

test.use({
  settings: { autoApprove: EVERYTHING },
  setup: { config: { SidecellWeb: { allowed_networks: ['127.0.0.1'] } } }
});

test('an open file is read and edited through its editor, and the typing in it survives', async ({
  page,
  model,
  server,
  sidecell
}) => {
  server.write('q3/lib/rates.py', '\ufeffrate = 0.1\r\nfee = 2\r\n');
  await sidecell.openNotebook(['x = 1'], { path, kernel: false });
  await sidecell.command('docmanager:open', { path: 'q3/lib/rates.py' });
  const editor = page.locator('.jp-FileEditor .cm-content');
  const type = async (text: string) => {
    await editor.press('ControlOrMeta+End');
    await editor.pressSequentially(text);
  };
  const file = { path: 'lib\\rates.py' };
  const edit = call('edit_file', { ...file, find: '0.1', replace: '0.2' });
  await expect(editor).toContainText('fee = 2');
  await type('tax = 3');

  model.script(
    call('search_files', { pattern: 'tax|x = 1' }),
    call('read_file', file),
    after(() => type('5'), edit),
    call('read_file', file),
    edit,
    DONE
  );
  await sidecell.ask('Raise the rate.', { path });
  const [found, read, stale, , edited] = results(model, 5);
  expect(found).toContain('report.ipynb cell c0 line 1: x = 1');
  expect(found).toContain('lib/rates.py:3: tax = 3');
  expect(read).toMatch(/q3\/lib\/rates.py.*\nrate = 0.1\nfee = 2\ntax = 3$/m);
  expect(stale).toMatch(/has changed[^]*tax = 35/);
  expect(edited).toContain('rate = 0.2');
  await expect(editor).toContainText('rate = 0.2');
  await expect(editor).toBeFocused();
  expect(server.read('q3/lib/rates.py')).toBe(
    '\ufeffrate = 0.2\r\nfee = 2\r\ntax = 35'
  );

  // Code has rewritten the file behind the editor, which has nothing unsaved.
  server.write('q3/lib/rates.py', 'rate = 0.1 # new\n');
  model.script(call('read_file', file), edit, DONE);
  await sidecell.ask('Once more.', { path });
  await expect(editor).toHaveText('rate = 0.2 # new');
  expect(server.read('q3/lib/rates.py')).toBe('rate = 0.2 # new\n');
});

test('a command streams and stops, and a fetched page loads nothing else', async ({
  model,
  sidecell
}) => {
  const requested: (string | undefined)[] = [];
  const site = createServer(({ url }, response) => {
    requested.push(url);
    if (url === '/guide') {
      const image = `<img src="${origin}/pixel.png">`;
      response.setHeader('content-type', 'text/html');
      response.end(`<title>Docs</title><h1>Guide</h1>${image}`);
    }
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
  await sidecell.openNotebook([], { path });

  // The command hangs on a request, whose end shows that the process has gone.
  const hang = `import http.client as h; c = h.HTTPConnection('${new URL(origin).host}'); c.request('GET', '/hang'); c.getresponse()`;
  model.script(
    call('execute_command', {
      command: `python -c "print(6 * 7, 'so far'); ${hang}"; echo never`
    })
  );
  const arrived = once(site, 'request');
  const turn = sidecell.ask('Run it.');
  const [, response] = await arrived;
  const gone = once(response, 'close');
  await expect(sidecell.panel).toContainText('42 so far');
  await sidecell.command('sidecell:stop');
  expect((await turn).status).toBe('stopped');
  await gone;

  model.script(
    call('fetch_url', { url: `${origin}/guide` }),
    call('execute_command', { command: 'basename "$PWD"; exit 3' }),
    DONE
  );
  await sidecell.ask('Read the guide.');
  const [guide, ended] = results(model, 2);
  expect(guide).toContain('Title: Docs\n\n# Guide');
  expect(ended).toContain('Exit code 3.\nq3');
  expect(requested).toEqual(['/hang', '/guide']);
  site.close();
});
