import { ModelError } from '../../model/model';
import { builtIn, projectWith } from '../../modes/__tests__/projects';
import { printed } from '../../workspace/__tests__/memory';
import { setUp } from './bench';
import { all, call } from './scripted-model';

const table = rows =>
  Array.from(
    { length: rows },
    (_, i) => `${i}   ${i * 37.25}   north   ${i % 7}`
  ).join('\n');
const run = code => call('execute_cell', { code });
const wordy = step =>
  `# ${'Explain this step at length. '.repeat(25)}\nstep(${step})`;

function small({ rows = 60, ...parts } = {}) {
  const bench = setUp({
    contextWindow: 8000,
    ...parts,
    settings: { maxSteps: 500, ...parts.settings }
  });
  bench.kernel.outputsOf = () => [printed(table(rows))];
  return bench;
}

/** Scripts a turn of so many steps. */
function steps({ model }, count, reply) {
  model.script(
    ...Array.from({ length: count }, (_, step) => reply(step)),
    'Done.'
  );
}

const everything = request =>
  request.messages.map(message => message.text).join('\n');

describe('a long task', () => {
  it.each([
    ['full', { compact: false }],
    ['compact', { compact: null }]
  ])(
    'of 200 steps finishes in 8,000 tokens with the %s prompt',
    async (_, profile) => {
      const bench = small({ profile, rows: 20 });
      steps(bench, 200, step => run(`x${step} = step(${step})`));
      expect(await bench.ask('Work through it')).toMatchObject({
        status: 'done'
      });
      expect(new Set(bench.kernel.ran).size).toBe(200);
      expect(bench.entries('condensed').length).toBeLessThan(50);
      expect(bench.results()).toHaveLength(200);
    }
  );

  it('is condensed before its tokens cost more, however large the window', async () => {
    const bench = small({ rows: 150, contextWindow: 1_000_000 });
    const { connect } = bench.host;
    bench.host.connect = async id => ({
      ...(await connect(id)),
      priceStep: 20_000
    });
    steps(bench, 12, step => run(`step(${step})`));
    await bench.ask('Go');
    const used = bench.entries('reply').map(({ context }) => context.used);
    expect(bench.entries('condensed')).not.toEqual([]);
    expect(Math.max(...used)).toBeLessThan(20_000);
  });

  it('drops old outputs before it asks for a summary', async () => {
    const bench = small({ rows: 150, contextWindow: 20_000 });
    steps(bench, 12, step => run(`step(${step})`));
    await bench.ask('Go');
    const [first] = bench.entries('condensed');
    expect(first.method).toBe('pruned');
    expect(first.tokensAfter).toBeLessThan(first.tokensBefore * 0.7);
    expect(bench.model.last()).toContain('149   ');
  });

  it('keeps the requests, corrections, todos and a fresh overview, and marks what is done', async () => {
    const bench = small({ rows: 1 });
    const { ask, model, agent, kernel } = bench;
    for (const request of [
      'Drop the first row of df',
      'No, never use seaborn'
    ]) {
      steps(bench, 1, () => run(request));
      await ask(request);
    }
    agent.shown.root.setTodos([
      { content: 'Label the axes', status: 'completed' }
    ]);
    kernel.variables.df = 'DataFrame 9×2';
    steps(bench, 40, step => run(wordy(step)));
    await ask('Plot revenue, exactly like this.');

    expect(
      bench.entries('condensed').filter(entry => entry.method === 'summarized')
        .length
    ).toBeGreaterThan(1);
    const text = everything(model.requests.at(-1));
    [
      '(done) Drop the first row of df',
      '(done) No, never use seaborn',
      'The latest request:\nPlot revenue, exactly like this.',
      'Notes on the work so far.',
      '[x] Label the axes',
      'df: DataFrame 9×2'
    ].forEach(part => expect(text).toContain(part));
    expect(text.match(/<notebook>/g)).toHaveLength(1);
  });

  it('never parts a call from its result, wherever the cut falls', async () => {
    for (let rows = 20; rows < 140; rows += 23) {
      const bench = small({ rows });
      steps(bench, 8, step =>
        all(run(wordy(step)), run(`b${step}`), run(`c${step}`))
      );
      expect(await bench.ask('Go')).toMatchObject({ status: 'done' });
      expect(bench.entries('condensed')).not.toEqual([]);
    }
  });

  it.each([
    ['an error', () => new ModelError('other', '500')],
    ['nothing', () => ''],
    ['more than it was given', request => request.messages[0].text.repeat(2)]
  ])(
    'goes on, with its log whole, when the summariser gives %s',
    async (_, summarize) => {
      const bench = small();
      bench.model.summarize = summarize;
      steps(bench, 30, step => run(wordy(step)));
      expect(await bench.ask('The request')).toMatchObject({ status: 'done' });
      const methods = bench.entries('condensed').map(entry => entry.method);
      expect(new Set(methods)).toEqual(new Set(['pruned', 'truncated']));
      expect(methods.length).toBeLessThan(20);
      expect(bench.results()).toHaveLength(30);
      expect(everything(bench.model.requests.at(-1))).toContain('The request');
    }
  );
});

describe('condensing', () => {
  it('names fixed content that cannot fit, and does not loop', async () => {
    const code = {
      ...builtIn('code'),
      roleDefinition: 'Follow the house style. '.repeat(1500)
    };
    const { ask, model } = small({ project: projectWith({ modes: [code] }) });
    expect(await ask('Hi')).toMatchObject({
      status: 'error',
      text: expect.stringMatching(/prompt alone.*"role"/)
    });
    expect(model.requests).toEqual([]);
  });

  it('can be switched off, and asked for', async () => {
    const bench = small({
      contextWindow: 20_000,
      settings: { autoCondense: false, condenseThreshold: 30 }
    });
    steps(bench, 8, step => run(wordy(step)));
    await bench.ask('Go');
    expect(bench.entries('condensed')).toEqual([]);
    await bench.agent.shown.condenseNow();
    expect(bench.entries('condensed')).toMatchObject([
      { method: 'summarized' }
    ]);
    bench.model.script('Hello.');
    await bench.ask('And now?');
    expect(bench.model.tokensOf(bench.model.requests.at(-1))).toBeLessThan(
      7000
    );
  });

  it("follows a provider's overflow error, once", async () => {
    const bench = small({ contextWindow: 100_000 });
    const overflow = new ModelError('overflow', 'Too long.');
    steps(bench, 6, step => (step === 5 ? overflow : run(wordy(step))));
    expect(await bench.ask('Go')).toMatchObject({ status: 'done' });
    expect(bench.entries('condensed')).toHaveLength(1);
    bench.model.script(overflow, overflow);
    expect(await bench.ask('More')).toMatchObject({
      status: 'error',
      text: 'Too long.'
    });
  });

  it('warns once of a server that trims the prompt, and goes by its own count', async () => {
    const { ask, model, entries, agent } = setUp();
    const trimmed = { text: 'Hello.', usage: { input: 2048, output: 2 } };
    model.script(trimmed, trimmed);
    await ask('word '.repeat(9000));
    await ask('Again');
    expect(entries('notice')).toMatchObject([
      { text: expect.stringContaining('OLLAMA_CONTEXT_LENGTH') }
    ]);
    expect(agent.shown.root.log.state.context.used).toBeGreaterThan(10_000);
  });
});
