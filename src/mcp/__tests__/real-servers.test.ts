import { once } from 'node:events';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { call } from '../../agent/__tests__/scripted-model';
import { logged, piped, served, setUpWith } from './support';

jest.setTimeout(120_000);

const reference = name =>
  require.resolve(`@modelcontextprotocol/server-${name}/dist/index.js`);
const NEWEST = join(__dirname, 'newest-server.mjs');

test.each([
  ['stdio', async () => piped(reference('everything'))],
  ['HTTP', () => served(join(__dirname, 'everything-http.mjs'))]
])('the reference server works over %s', async (_, way) => {
  const bench = setUpWith({ all: await way() }, { vision: true });
  const uri = 'demo://resource/dynamic/text/1';
  bench.model.script(
    call('mcp_all_get-sum', { a: 2, b: 3 }),
    call('mcp_all_get-tiny-image'),
    call('mcp_all_get-structured-content', { location: 'Chicago' }),
    call('mcp_all_echo', { wrong: 1 }),
    call('access_mcp_resource', { server_name: 'all' }),
    call('access_mcp_resource', { server_name: 'all', uri }),
    'Done.'
  );

  await bench.ask('Try it');

  const [sum, , structured, wrong, resources, resource] = bench.texts();
  expect(bench.statuses()).toEqual(['ok', 'ok', 'ok', 'error', 'ok', 'ok']);
  expect(sum).toBe('The sum of 2 and 3 is 5.');
  expect(bench.model.requests[2].messages.at(-1).images).toHaveLength(1);
  expect(Object.keys(JSON.parse(structured))).toContain('humidity');
  expect(wrong).toContain('message');
  expect(resources).toContain('demo://resource/dynamic/text/{resourceId}: ');
  expect(resource).toContain('Resource 1');
  expect(bench.server('all').offering.revision).toBe('2025-11-25');
});

test('the reference file server works under XML', async () => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'sidecell-')));
  const path = join(folder, 'a.txt');
  const bench = setUpWith(
    { files: piped(reference('filesystem'), folder) },
    { profile: { protocol: 'xml' } }
  );
  const use = (tool, args) =>
    `<use_mcp_tool><server_name>files</server_name><tool_name>${tool}</tool_name><arguments>${JSON.stringify(args)}</arguments></use_mcp_tool>`;
  bench.model.script(
    use('write_file', { path, content: '1 < 2' }),
    use('read_text_file', { path }),
    'Done.'
  );

  await bench.ask('Write it');

  const { system, tools } = bench.model.requests[0];
  expect(tools).toEqual([]);
  expect(system).toMatch(
    /## files\n[^]*- write_file: .* Arguments: .*"content"/
  );
  expect(system).not.toContain('mcp_files');
  expect(bench.texts()[1]).toBe('1 < 2');
  expect(readFileSync(path, 'utf8')).toBe('1 < 2');
  rmSync(folder, { recursive: true });
});

test.each([
  ['stdio', async () => piped(NEWEST)],
  ['HTTP', () => served(NEWEST, 'http')]
])('a server of the newest revision works over %s', async (_, way) => {
  const bench = setUpWith({ new: await way() });
  const [began, cancelled] = [once(logged, 'began'), once(logged, 'cancelled')];
  bench.model.script(call('mcp_new_slow'));
  const turn = bench.ask('Wait');
  await began;
  await bench.agent.shown.stop();
  expect((await turn).status).toBe('stopped');
  await cancelled;

  const grown = () => bench.server('new').offering.tools.length === 4;
  const leaf = call('use_mcp_tool', { server_name: 'new', tool_name: 'leaf' });
  bench.model.script(
    call('mcp_new_weather', { city: 'Zürich' }),
    call('mcp_new_grow'),
    () => bench.when(grown).then(() => leaf),
    'Done.'
  );
  await bench.ask('Go on');

  expect(bench.statuses()).toEqual(['unknown', 'ok', 'ok', 'ok']);
  expect(bench.texts()[1]).toBe('Sunny in Zürich.');
  expect(bench.texts()[3]).toBe('Green.');
  expect(bench.server('new').offering.revision).toBe('2026-07-28');
});
