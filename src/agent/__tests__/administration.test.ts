import names from '../../../jupyterlab_sidecell/admin/names.json';
import { projectWith } from '../../modes/__tests__/projects';
import { effect } from '../../task/entry';
import { TOOLS } from '../../tools';
import { setUp } from './bench';
import { call } from './scripted-model';

const offered = model => model.requests.at(-1).tools.map(tool => tool.name);
const run = code => call('execute_cell', { code });

it('the companion knows the names of all tools that can be switched off', () => {
  const known = Object.entries({ ...names.groups, always: names.ungrouped });
  expect(
    known.flatMap(([group, tools]) => tools.map(it => `${group} ${it}`)).sort()
  ).toEqual(
    TOOLS.filter(({ name }) => name !== 'attempt_completion')
      .map(({ group, name }) => `${group} ${name}`)
      .sort()
  );
  expect(names.effects).toEqual(effect.options);
});

describe('what the administrator has switched off', () => {
  it('is not offered, and is refused in their name', async () => {
    const { ask, model, results } = setUp({
      policy: { disabledTools: ['read_file'], disabledGroups: ['browser'] }
    });
    model.script(
      call('read_file', { path: 'a.txt' }),
      call('fetch_url', { url: 'https://example.org' }),
      'Sorry.'
    );
    await ask('Go');
    expect(offered(model)).toContain('list_files');
    expect(offered(model)).not.toContain('read_file');
    expect(offered(model)).not.toContain('fetch_url');
    expect(results().map(({ text }) => text.split(',')[0])).toEqual([
      'The administrator has switched off read_file',
      'The administrator has switched off the browser tools'
    ]);
  });

  it('is not asked of the server, which would log a refusal', async () => {
    const { ask, host, model } = setUp({ policy: { disabledGroups: ['mcp'] } });
    host.loadServers = jest.fn();
    model.script('Hello.');
    await ask('Go');
    expect(host.loadServers).not.toHaveBeenCalled();
  });

  it('is refused with their reason', async () => {
    const policy = { disabledTools: ['read_file'], reason: 'Exams are on.' };
    const { ask, model, results } = setUp({ policy });
    model.script(call('read_file', { path: 'a.txt' }), 'Sorry.');
    await ask('Go');
    expect(results()[0].text).toContain('Their reason: "Exams are on."');
  });

  it.each([
    [
      { disabledGroups: ['execute'] },
      call('edit_cell', { cell_id: 'c1', replace: 'b', run: true })
    ],
    [{ disabledGroups: ['edit'] }, run('b')],
    [
      { disabledTools: ['execute_command'] },
      call('attempt_completion', { result: 'Done', command: 'ls' })
    ]
  ])('cannot be done by another tool: %j', async (policy, attempt) => {
    const bench = setUp({ cells: ['a'], policy });
    bench.model.script(attempt, 'Sorry.');
    await bench.ask('Go');
    expect(bench.results()[0].text).toMatch(/^The administrator has switched/);
    expect(bench.entries('tool-started')).toEqual([]);
  });
});

it('an effect that must be asked about is, whatever the user has allowed', async () => {
  const { ask, model, question, kernel, agent } = setUp({
    policy: { alwaysAsk: ['execute'] }
  });
  model.script(run('a'), run('b'));
  void ask('Go');
  (await question()).answer({ choice: 'allow-for-task' });
  expect((await question()).effects).toEqual(['execute']);
  expect([kernel.ran, agent.shown.grants]).toEqual([['a'], []]);
  await agent.shown.stop();
});

it("the administrator's rules outlast a project's own system prompt", async () => {
  const source = { scope: 'project', path: '.jupyter/system-prompt-code' };
  const systemPrompts = [{ source, mode: 'code', text: 'Be brief.' }];
  const { ask, model } = setUp({
    policy: { rules: 'Never print names.' },
    project: { ...projectWith(), systemPrompts }
  });
  model.script('Hello.');
  await ask('Hi');
  expect(model.requests[0].system).toMatch(
    /Be brief\.\n\n# Administrator's rules\n.*\nNever print names\./
  );
});

describe('without execute_command', () => {
  const cells = ['a = 1', '%%bash\nls'];
  const policy = { disabledTools: ['execute_command'] };

  it.each([
    run('!ls'),
    call('execute_cell', { code: '!ls', scratch: true }),
    call('execute_cell', { cell_id: 'c2' }),
    call('edit_cell', { cell_id: 'c1', replace: '!ls', run: true }),
    call('run_notebook')
  ])('a cell cannot run a command either: %j', async step => {
    const { ask, model, kernel, notebook } = setUp({ cells, policy });
    model.script(step, 'Sorry.');
    await ask('Go');
    expect(model.last()).toMatch(/administrator has switched off shell/);
    expect([kernel.ran, notebook.sources()]).toEqual([[], cells]);
  });

  it('plain code runs, and the prompt offers no shell', async () => {
    const { ask, model, kernel } = setUp({ cells, policy });
    kernel.helpers['system.describe'] = () => ({
      os: 'Windows',
      shell: 'cmd.exe'
    });
    model.script(run('b = 2'), 'Done.');
    await ask('Go');
    const [{ system }] = model.requests;
    expect(kernel.ran).toEqual(['b = 2']);
    expect(system).toContain('Shell commands are switched off');
    expect(system).not.toMatch(/cmd\.exe|use `%pip/);
  });
});
