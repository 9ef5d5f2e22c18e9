import { printed } from '../../workspace/__tests__/memory';
import { originsOf } from '../answer/origins';
import { setUp } from './bench';
import { call } from './scripted-model';

/** The origins of the last reply's figures. `outputs` has the output of each piece of code. */
async function origins({
  script,
  cells = [],
  outputs = {},
  given = '',
  question = 'What is in my data?'
}) {
  const bench = setUp({ cells });
  bench.kernel.outputsOf = code => [printed(outputs[code] ?? '')];
  // An answer with a guess is sent back once.
  bench.model.script(...script, script.at(-1));
  await bench.ask(question);
  const reply = bench.entries('reply').at(-1);
  const { log } = bench.agent.shown.root;
  return Object.fromEntries(originsOf(reply.text, reply, log, given));
}

it('leads from each figure to the line of the cell that printed it', async () => {
  expect(
    await origins({
      cells: [
        {
          source: 'len(df)',
          executionCount: 1,
          outputs: [printed('rows: 172')]
        },
        'fit()'
      ],
      outputs: { 'fit()': 'r = -0.6612\nlate 0.4812' },
      script: [
        call('execute_cell', { cell_id: 'c2' }),
        'In 2024, of 172 rows 48% were late, and r = −0.66.'
      ]
    })
  ).toMatchObject({
    '172': { cell: { id: 'c1' }, line: 'rows: 172' },
    '48%': { cell: { id: 'c2' }, line: 'late 0.4812' },
    '0.66': { cell: { id: 'c2' }, line: 'r = -0.6612' }
  });
});

it('prefers a number that rounds to the figure to a later one that is cut short', async () => {
  const found = await origins({
    outputs: { 'fit()': 'auc 0.969535\nauc 0.979798' },
    script: [call('execute_cell', { code: 'fit()' }), 'The AUC is 0.97.']
  });
  expect(found['0.97'].line).toBe('auc 0.969535');
});

it("takes a traceback's line number for no result", async () => {
  const found = await origins({
    outputs: { 'fit()': 'Cell In[14], line 37\n---> 37 fit()\nlate 0.4812' },
    script: [
      call('execute_cell', { code: 'fit()' }),
      'Of 37 rows, 14 or 48% were late.'
    ]
  });
  expect(Object.keys(found).filter(figure => found[figure])).toEqual(['48%']);
});

it('quotes a result that is in no cell', async () => {
  const found = await origins({
    outputs: { 'peek()': 'mean 42.68' },
    script: [
      call('execute_cell', { code: 'peek()', scratch: true }),
      'The mean is 42.7.'
    ]
  });
  expect(found['42.7']).toEqual({
    line: 'mean 42.68',
    title: expect.any(String)
  });
});

it('marks a guess, but no figure of the question, of the rules or of an explanation', async () => {
  expect(
    await origins({
      question: 'Is 19.99 high in my data?',
      given: 'VAT is 21%.',
      script: [
        'The mean is 57.1, so 19.99 with 21% is low. Typically 1.3 is strong.'
      ]
    })
  ).toEqual({ '57.1': null });
});

it("takes the model's own Markdown for no output", async () => {
  const note = { source: 'The mean is 57.1.', cell_type: 'markdown' };
  const found = await origins({
    script: [call('insert_cell', note), note.source]
  });
  expect(found['57.1']).toBeNull();
});
