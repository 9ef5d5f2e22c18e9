import { setUp } from '../../agent/__tests__/bench';
import { call, tokensIn } from '../../agent/__tests__/scripted-model';
import { NO_POLICY } from '../../agent/policy';
import { says, scripted, setUpWith } from './support';

const tool = (name, properties = {}) => ({
  name,
  description: `Does ${name}.`,
  inputSchema: { type: 'object', properties }
});
const use = (tool_name, args?) =>
  call('use_mcp_tool', { server_name: 'db', tool_name, arguments: args });
const fixedPart = ({ system, tools }) => JSON.stringify({ system, tools });

describe('the request', () => {
  test('is as it was without MCP, unless a server runs', async () => {
    const gone = scripted([], {
      initialize: () => gone.receive({ type: 'closed', reason: 'Ended.' })
    });
    const benches = [setUp(), setUpWith({}), setUpWith({ gone })];
    for (const bench of benches) {
      bench.model.script('Hello.');
      await bench.ask('Hello');
    }
    const parts = benches.map(({ model }) => fixedPart(model.requests[0]));
    expect(new Set(parts).size).toBe(1);
  });

  test('has every page of a list, and a valid name of its own for each tool', async () => {
    const names = [
      'a.b',
      'a b',
      'a_b',
      '検索',
      '取得',
      'x'.repeat(128),
      'bare'
    ];
    const pages = {
      undefined: {
        tools: names.slice(0, 3).map(it => tool(it)),
        nextCursor: ''
      },
      '': { tools: names.slice(3, 6).map(it => tool(it)), nextCursor: 'last' },
      last: { tools: [{ name: 'bare', description: null }, 7] }
    };
    const db = scripted([], { 'tools/list': params => pages[params?.cursor] });
    const bench = setUpWith({ 'my db': db });
    const own = ({ tools }) => tools.filter(it => it.name.startsWith('mcp_'));
    bench.model.script(
      request => ({
        calls: own(request).map(({ name }) => ({ name, args: {} }))
      }),
      'Done.'
    );

    await bench.ask('Call them all');

    for (const name of bench.toolNames()) {
      expect(name).toMatch(/^[\w-]{1,64}$/);
    }
    expect(bench.texts().map(text => JSON.parse(text)[0])).toEqual(names);
  });

  test('holds still when the tools change, and the model is told', async () => {
    const tools = [tool('login')];
    const db = scripted(tools, {
      'tools/call': ({ name }) => {
        tools.splice(0, 1, tool('query'));
        db.tell({ method: 'notifications/tools/list_changed' });
        return says(`Did ${name}.`);
      }
    });
    const bench = setUpWith({ db });
    bench.model.script(call('mcp_db_login'), 'In.');
    await bench.ask('Log in');
    bench.model.script(call('mcp_db_login'), use('query'), 'Done.');
    await bench.ask('Query');

    expect(bench.texts()).toEqual([
      'Did login.\n[New tools, which describe_mcp_tools explains: query]\n[Tools that are gone: login]',
      'The MCP server "db" has no tool "login" in use. Its tools are: query.',
      'Did query.'
    ]);
    expect(new Set(bench.model.requests.map(fixedPart)).size).toBe(1);
  });

  test('stays small with a thousand tools, whose schemas are looked up', async () => {
    const many = Array.from({ length: 1000 }, (_, n) =>
      tool(`report_${n}`, { [`year_${n}`]: { type: 'integer' } })
    );
    const few = { small: scripted([tool('ping')]) };
    const [base, bench] = [
      setUpWith(few),
      setUpWith({ db: scripted(many), ...few })
    ];
    base.model.script('Hello.');
    await base.ask('Hello');
    bench.model.script(
      call('describe_mcp_tools', { query: 'report 777' }),
      call('describe_mcp_tools', {
        server_name: 'db',
        tool_names: ['report_5']
      }),
      use('report_777', { year_777: 2026 }),
      'Done.'
    );

    await bench.ask('Report');

    const [small, large] = [base, bench].map(({ model }) =>
      tokensIn(fixedPart(model.requests[0]))
    );
    expect(large - small).toBeLessThan(500);
    expect(bench.toolNames()).toEqual(base.toolNames());
    expect(bench.texts()).toEqual([
      expect.stringContaining('"year_777"'),
      expect.stringContaining('"year_5"'),
      '["report_777",{"year_777":2026}]'
    ]);
  });

  test('offers the skill for adding servers', async () => {
    const bench = setUpWith({ db: scripted([]) });
    bench.model.script(call('use_skill', { name: 'add-mcp-server' }), 'Done.');
    await bench.ask('Add one');
    expect(bench.model.requests[0].system).toContain('- add-mcp-server: ');
    expect(bench.texts()[0]).toContain('.jupyter/mcp.json');
  });
});

describe('approval', () => {
  const rules = [
    ['count', 'allow'],
    ['drop', 'off']
  ];
  const start = (autoApprove = ['read']) => {
    const db = scripted(['count', 'drop', 'query'].map(it => tool(it)));
    const entries = { db: { rules } };
    const bench = setUpWith({ db }, { entries, settings: { autoApprove } });
    return { db, entries, bench };
  };

  test('is by tool, whichever way it is called', async () => {
    const { bench } = start();
    bench.model.script(
      call('mcp_db_count'),
      use('count'),
      use('drop'),
      use('query'),
      'Done.'
    );
    const turn = bench.ask('Go');
    (await bench.question()).answer({ choice: 'reject', reason: '' });
    await turn;
    expect(bench.statuses()).toEqual(['ok', 'ok', 'error', 'rejected']);
    expect(bench.toolNames()).not.toContain('mcp_db_drop');
  });

  test.each([
    [['external'], [], true],
    [['mcp'], [], false],
    [['mcp'], ['external'], true],
    [['mcp'], ['mcp'], true]
  ])(
    'with %j approved and %j locked, is asked for: %s',
    async (approved, alwaysAsk, asks) => {
      const { bench } = start(approved);
      bench.host.policy = () => ({ ...NO_POLICY, alwaysAsk });
      bench.model.script(use('query'), 'Done.');
      void bench.question().then(it => it.answer({ choice: 'approve' }));
      await bench.ask('Go');
      expect(bench.entries('asked')).toHaveLength(asks ? 1 : 0);
    }
  );

  test('that version 1 of the log granted as external still holds, and can be revoked', async () => {
    const { bench } = start();
    const conversation = await bench.open();
    const scope = 'db: query';
    conversation.root.log.add({
      type: 'allowed',
      effects: ['external'],
      scope
    });
    bench.model.script(use('query'), 'Done.');
    await bench.ask('Go');
    expect(conversation.grants).toEqual([{ effect: 'mcp', scope }]);
    conversation.revoke({ effect: 'external', scope });
    expect(conversation.grants).toEqual([]);
  });

  test('is always asked for in a mode that changes nothing', async () => {
    const { bench, db } = start(['read', 'mcp']);
    bench.model.script(call('mcp_db_count'), 'Done.');
    const turn = bench.ask('Go', 'ask');
    const question = await bench.question();
    expect(question.caution).toContain('changes nothing');
    expect(db.heard).not.toContain('tools/call');
    question.answer({ choice: 'approve' });
    await turn;
    expect(bench.statuses()).toEqual(['ok']);
  });

  test('does not carry over to a server that has changed meanwhile', async () => {
    const { bench, db, entries } = start();
    bench.model.script(use('query'), 'Done.');
    const turn = bench.ask('Go');
    const question = await bench.question();
    entries.db.revision = '2';
    await bench.servers.refresh();
    question.answer({ choice: 'approve' });
    await turn;
    expect(bench.statuses()).toEqual(['error']);
    expect(db.heard).not.toContain('tools/call');
  });

  test('starts no server where the mode or the administrator forbids MCP', async () => {
    const { bench, db } = start();
    bench.model.script('One.', 'Two.');
    await bench.ask('Go', 'explain');
    bench.host.policy = () => ({ ...NO_POLICY, disabledGroups: ['mcp'] });
    await bench.ask('Go', 'code');
    expect([bench.model.requests.length, db.starts]).toEqual([2, 0]);
  });
});

describe('a server', () => {
  test('that is silent fails by its deadline, and one that is removed ends', async () => {
    const [silent, db] = [
      scripted([], { initialize: () => {} }),
      scripted([tool('a')])
    ];
    const ways = { silent, db };
    const bench = setUpWith(ways, { entries: { silent: { timeout: 0.01 } } });
    bench.model.script(call('mcp_db_a'), 'Done.');
    await bench.ask('Go');
    expect(bench.statuses()).toEqual(['ok']);
    expect(bench.server('silent').fault).toContain('did not answer within');
    expect([silent.running, db.running]).toEqual([false, true]);

    db.receive({ type: 'log', lines: Array(5000).fill('x'.repeat(5000)) });
    expect(bench.server('db').log.join('')).toHaveLength(200 * 1000);
    delete ways.db;
    await bench.servers.refresh();
    expect(db.running).toBe(false);
  });

  test('is told when a call times out, and starts again after a crash', async () => {
    const db = scripted(
      ['slow', 'crash', 'fail', 'fine'].map(it => tool(it)),
      {
        'tools/call': ({ name }) => {
          if (name === 'crash') {
            db.receive({ type: 'closed', reason: 'It ended with code 9.' });
          } else if (name === 'fail') {
            throw new Error('No such table.');
          }
          return name === 'fine' && says('Fine.');
        }
      }
    );
    const bench = setUpWith({ db });
    const within = (timeout, reply) => () => {
      bench.server('db').entry.timeout = timeout;
      return reply;
    };
    bench.model.script(
      within(0.01, use('slow')),
      within(60, use('crash')),
      use('fine'),
      use('fail'),
      'Done.'
    );

    await bench.ask('Go');

    expect(bench.texts()).toEqual([
      expect.stringContaining('did not answer within 0.01 s'),
      'It ended with code 9.',
      'Fine.',
      expect.stringContaining('No such table.')
    ]);
    expect(db.heard).toContain('notifications/cancelled');
    expect(db.starts).toBe(2);
  });

  test('gives a long result once, and the model reads on from where it was cut', async () => {
    const rows = Array.from({ length: 3000 }, (_, n) => `row ${n}`).join('\n');
    const db = scripted([tool('dump')], { 'tools/call': () => says(rows) });
    const bench = setUpWith({ db });
    const more = () => {
      const [, uri, offset] = /uri="(.+)" offset=(\d+)/.exec(
        bench.model.last()
      );
      return call('access_mcp_resource', { uri, offset: Number(offset) });
    };
    bench.model.script(use('dump'), more, more, 'Done.');

    await bench.ask('Go');

    const read = bench.texts().map(text => text.split('\n[…')[0].trimEnd());
    expect(bench.texts()[0]).toMatch(/row 2999$/);
    expect(rows.startsWith(read.join('\n'))).toBe(true);
    expect(db.heard.filter(method => method === 'tools/call')).toHaveLength(1);
  });

  test('gets null only where it takes null', async () => {
    const fields = { a: { type: 'string' }, b: { type: ['string', 'null'] } };
    const bench = setUpWith({ db: scripted([tool('set', fields)]) });
    bench.model.script(call('mcp_db_set', { a: null, b: null, c: 1 }), 'Done.');
    await bench.ask('Go');
    expect(bench.texts()).toEqual(['["set",{"b":null,"c":1}]']);
  });
});
