import { printed } from '../../workspace/__tests__/memory';
import { setUp } from './bench';
import { call } from './scripted-model';

/** A notebook with a frame, whose code prints `output`. */
function withData({ output = '42.6843', ...options } = {}) {
  const bench = setUp(options);
  bench.kernel.variables = {
    orders: 'DataFrame 300×2: price (float64), value (int64)'
  };
  bench.kernel.outputsOf = () => [printed(output)];
  return bench;
}

const compute = call('execute_cell', { code: 'orders.price.mean()' });
const notices = bench => bench.entries('notice').map(({ text }) => text);

describe('an answer with figures that nothing shows', () => {
  it.each([
    ['What is the mean price?', 'It is 57.1.'],
    ['how many are there?', 'There are 7.'],
    ['Wie hoch ist price im Mittel?', 'Etwa 57,1.'],
    ['Tell me something', 'Most orders cost 19% less.'],
    ['and in my data?', '| a | 57.1 |']
  ])('is sent back to be computed: %s', async (question, guess) => {
    const bench = withData();
    bench.model.script(guess, compute, 'It is about 42.7.');
    const end = await bench.ask(question);
    expect(end).toMatchObject({ status: 'done', text: 'It is about 42.7.' });
    expect(bench.model.last(1)).toMatch(/no output shows these figures/);
    expect(notices(bench)).toEqual([expect.stringMatching(/asked to compute/)]);
  });

  it('is sent back although the model has written it into a Markdown cell', async () => {
    const bench = withData();
    const source = 'The mean price is 57.1.';
    const write = call('insert_cell', { cell_type: 'markdown', source });
    bench.model.script(write, source, compute, 'It is 42.68.');
    expect((await bench.ask('The mean price?')).text).toBe('It is 42.68.');
  });

  it('is sent back only once, and then marked', async () => {
    const bench = withData();
    bench.model.script(compute, 'It is 57.1.', 'It is 57.1, of 300 orders.');
    await bench.ask('What is the mean price?');
    expect(notices(bench).at(-1)).toMatch(/^Not computed: 57.1\. /);
  });

  it('is sent back when it is presented as the result', async () => {
    const bench = withData();
    const result = text => call('attempt_completion', { result: text });
    bench.model.script(result('It is 57.1.'), compute, result('It is 42.68.'));
    expect((await bench.ask('The mean price?')).text).toBe('It is 42.68.');
  });

  it('stands in a mode that cannot run code', async () => {
    const bench = withData();
    bench.model.script('It is 57.1.');
    expect((await bench.ask('The mean price?', 'ask')).status).toBe('done');
  });
});

it.each([
  ['What is a p-value?', 'A value of 0.03 means a 3% chance. Some use 0.005.'],
  ['Explain z-scores', 'About 68% lie within 1, and 99.7% within 3.'],
  ['What does orders.describe() show?', 'The 25%, 50% and 75% percentiles.'],
  ['Is price skewed?', 'Typically a skew above 1.3 is called strong.'],
  ['Is a price of 19.99 high?', 'No, 19.99 is not.'],
  [
    'How do I bin price?',
    '1. Run:\n```python\npd.cut(x, 25)\n```\n2. See [it](cell:41).'
  ],
  ['Thanks', "You're welcome. Let me know if you need more."],
  ['What next?', "I'll plot it if you like."]
])('leaves alone the answer to "%s"', async (question, answer) => {
  const bench = withData();
  bench.model.script(answer);
  expect((await bench.ask(question)).status).toBe('done');
  expect(notices(bench)).toEqual([]);
});

it("takes figures from the notebook's outputs", async () => {
  const cells = [
    { source: 'orders.price.max()', outputs: [printed('981.25')] }
  ];
  const bench = withData({ cells });
  bench.model.script('The highest price is $981.');
  expect((await bench.ask('The highest price?')).status).toBe('done');
  expect(notices(bench)).toEqual([]);
});

describe('a reply that only describes a call', () => {
  const descriptions = [
    "Sure. I'll load the file and plot it.",
    'First, let me look at the columns:',
    'The execute_cell tool can load it.',
    'import seaborn\norders.plot()',
    'Run this:\n```python\norders.plot()\n```'
  ];

  it.each(descriptions)('is sent back: %s', async text => {
    const bench = withData();
    bench.model.script(text, compute, 'Plotted.');
    expect((await bench.ask('plot the orders')).text).toBe('Plotted.');
  });

  it('does not end the turn as done, and can be continued', async () => {
    const bench = withData();
    bench.model.script(descriptions[0], descriptions[0], compute, 'Plotted.');
    expect(await bench.ask('plot the orders')).toMatchObject({
      status: 'stopped',
      remedy: 'continue'
    });
    expect((await bench.agent.shown.resume()).text).toBe('Plotted.');
  });
});
