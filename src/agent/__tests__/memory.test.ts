import { RULE_HINT, withRule } from '../../modes/remember';
import { setUp } from './bench';

const sent = bench => JSON.stringify(bench.model.requests.at(-1).messages);

describe('a new task', () => {
  const withProfile = () => setUp({ profile: { baseUrl: 'http://one' } });

  async function task(bench, question, answer = 'Done.') {
    bench.agent.newTask(bench.workspace.path);
    await turn(bench, question, answer);
  }

  async function turn(bench, question, answer = 'Done.') {
    bench.model.script(answer);
    await bench.ask(question);
    await bench.agent.shown.root.log.saved();
  }

  it("is told the titles and results of the notebook's last three", async () => {
    const bench = withProfile();
    for (const name of ['first', 'second', 'third', 'fourth']) {
      await task(
        bench,
        `Ask ${name}`,
        `Found ${name}.\n${'More. '.repeat(200)}`
      );
      await new Promise(resolve => setTimeout(resolve, 2));
    }
    await task(bench, 'Go on');
    expect(sent(bench).match(/Ask \w+ → Found \w+/g)).toEqual([
      'Ask second → Found second',
      'Ask third → Found third',
      'Ask fourth → Found fourth'
    ]);
    expect(bench.entries('briefed')[0].text.length).toBeLessThan(1200);
    await turn(bench, 'And more');
    expect(bench.entries('briefed')).toHaveLength(1);
  });

  it('is told nothing of another notebook', async () => {
    const bench = withProfile();
    await task(bench, 'Ask canary');
    const { log } = bench.agent.shown.root;
    log.add({ type: 'moved', notebook: 'other.ipynb' });
    await log.saved();
    await task(bench, 'Go on');
    expect(sent(bench)).not.toContain('canary');
  });

  it('is told nothing of a task that went to another endpoint, even in part', async () => {
    const bench = withProfile();
    await task(bench, 'Ask canary');
    await task(bench, 'Another canary');
    bench.profile.baseUrl = 'http://two';
    await turn(bench, 'And more');
    await task(bench, 'Go on');
    expect(sent(bench)).not.toContain('canary');
  });

  it('is told nothing once a cell has been hidden', async () => {
    const bench = setUp({ cells: ['print("canary")'] });
    await task(bench, 'What does it print?', 'It prints canary.');
    const [cell] = bench.notebook.cells();
    bench.notebook.cells = () => [{ ...cell, private: true, source: '' }];
    await task(bench, 'Go on');
    expect(sent(bench)).not.toContain('canary');
  });

  it('is told no part of a password at which a title was cut', async () => {
    const bench = withProfile();
    const address = `postgresql://ann:canary${'x'.repeat(40)}@db/shop`;
    await task(bench, `${'Load it. '.repeat(8)}${address}`);
    await task(bench, 'Go on');
    expect(sent(bench)).toContain('Load it.');
    expect(sent(bench)).not.toContain('canary');
  });

  it('leaves the earlier ones behind when it moves to another endpoint', async () => {
    const bench = withProfile();
    await task(bench, 'Ask canary');
    await task(bench, 'Go on');
    expect(sent(bench)).toContain('canary');
    bench.profile.baseUrl = 'http://two';
    await turn(bench, 'And more');
    expect(sent(bench)).not.toContain('canary');
  });
});

describe('the model is told how to propose a rule', () => {
  async function isTold(message, options?) {
    const bench = setUp(options);
    bench.model.script('Right.');
    await bench.ask(message);
    return bench.model.requests[0].messages[0].text.includes(RULE_HINT);
  }

  it.each([
    'Remember that amounts are in cents',
    'By active we mean ordered within 90 days',
    'An active customer is one who ordered this year',
    'No, revenue excludes refunds',
    'Our fiscal year starts in April',
    'The weights are in grams, not kilos',
    'Always use polars',
    'Merk dir: Beträge sind netto'
  ])('with "%s"', async message => {
    expect(await isTold(message)).toBe(true);
  });

  it.each([
    'Plot revenue by month',
    'Now group by region',
    'What is the mean?'
  ])('but not with "%s"', async message => {
    expect(await isTold(message)).toBe(false);
  });

  it('only on request if it is small', async () => {
    const small = { profile: { compact: true } };
    expect(await isTold('No, revenue excludes refunds', small)).toBe(false);
    expect(await isTold('Remember that it excludes refunds', small)).toBe(true);
  });
});

it.each([
  ['', 'Use euros.', '- Use euros.\n'],
  ['- One.\n', '- Two.', '- One.\n- Two.\n'],
  ['Some prose.', 'Two.', 'Some prose.\n\n- Two.\n'],
  ['- One.\n', '# Data\n- Two.', '- One.\n\n# Data\n- Two.\n']
])('a rule joins the file %j', (file, rule, expected) => {
  expect(withRule(file, rule)).toBe(expected);
});
