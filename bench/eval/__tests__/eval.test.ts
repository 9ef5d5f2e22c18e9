import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseOptions } from '../options';
import { readQuestions, sampleOf } from '../questions';
import { report } from '../report';
import { Results } from '../results';
import { isRight } from '../score';
import { tally } from '../tally';

const CORPUS = process.env.SIDECELL_CORPUS;
const EVIDENCE = {
  notebook: JSON.stringify({
    cells: [
      { outputs: [{ output_type: 'stream', name: 'stdout', text: ['2.46'] }] }
    ]
  }),
  transcript: []
};

let folder;
beforeEach(() => (folder = fs.mkdtempSync(join(tmpdir(), 'sidecell-eval-'))));
afterEach(() => fs.rmSync(folder, { recursive: true }));

const questionWith = id => ({
  id,
  question: 'What is the mean?',
  constraints: '',
  format: '@mean[x]',
  file_name: 'a.csv',
  common_answers: [['mean', '2.5']]
});

const resultWith = (text, more = {}) => ({
  status: 'done',
  text,
  conditions: 'model',
  verifies: true,
  requests: 2,
  input: 1000,
  output: 50,
  calls: 1,
  malformed: 0,
  ...more
});

test.each([
  ['So: **@mean[2.5]**.', '2.5', true],
  ['@mean[ 2.50 ]', '2.5', true],
  ['@mean[25e-1]', '2.5', true],
  ['@mean[2.5000009]', '2.5', true],
  ['@mean[2.500002]', '2.5', false],
  ['@mean[x], so @mean[2.5]', '2.5', true],
  ['@mean[2.5], no, @mean[3]', '2.5', false],
  ['@median[2.5]', '2.5', false],
  ['The mean is 2.5.', '2.5', false],
  ['@mean[\n2.5]', '2.5', false],
  ['@mean[]', '0', false],
  ['@mean[0x10]', '16', false],
  ['@mean[not normal]', 'not normal', true],
  ['@mean[Yes]', 'yes', false],
  ['@mean[[]]', '[', true]
])('the answer %j to the label %j is right: %s', (answer, label, right) => {
  expect(isRight(answer, [['mean', label]])).toBe(right);
});

test('every value of a question must be right, in any order', () => {
  const labels = Object.entries({ a: '1', b: '2' });
  expect(isRight('@b[2] @c[9] @a[1]', labels)).toBe(true);
  expect(isRight('@a[1]', labels)).toBe(false);
});

// The reference holds each run's verdicts, but not its answers, which are made up here to match.
(CORPUS ? test : test.skip)('the reference runs get their scores', () => {
  const dabench = join(CORPUS, 'dabench');
  const questions = readQuestions(dabench);
  const { runs } = JSON.parse(
    fs.readFileSync(join(dabench, 'reference_scores.json'), 'utf8')
  );
  expect(Object.keys(runs)).toHaveLength(5);
  for (const { correct, wrong_ids } of Object.values(runs)) {
    const right = questions.filter(({ id, common_answers: labels }) => {
      const pairs = labels.map(([name, value], index) =>
        index === 0 && wrong_ids.includes(id)
          ? `@${name}[${Number(value) + 0.01}]`
          : `@${name}[${value}]`
      );
      return isRight(pairs.join('\n'), labels);
    });
    expect(right).toHaveLength(correct);
  }
});

test('a larger sample extends a smaller one, and a skip shares nothing with it', () => {
  const all = Array.from({ length: 30 }, (_, id) => questionWith(id));
  const ids = (options, questions = all) =>
    sampleOf(questions, { seed: '0', skip: 0, ...options }).map(it => it.id);
  expect(ids({ sample: 8 }, all.toReversed())).toEqual([
    ...ids({ sample: 3 }),
    ...ids({ skip: 3, sample: 5 })
  ]);
  expect(ids({ sample: 8, seed: '1' })).not.toEqual(ids({ sample: 8 }));
});

test.each([
  [
    { ...questionWith(2), file_name: 'b.csv' },
    'line 2: There is no table b.csv'
  ],
  [{ ...questionWith(2), file_name: '../a.csv' }, 'file_name'],
  [{ ...questionWith(2), common_answers: [] }, 'common_answers'],
  [questionWith(1), 'The id 1 is used twice']
])('a bad question is refused with its cause (%#)', (bad, cause) => {
  fs.mkdirSync(join(folder, 'tables'));
  fs.writeFileSync(join(folder, 'tables', 'a.csv'), 'x\n1\n');
  const lines = [questionWith(1), bad].map(it => JSON.stringify(it));
  fs.writeFileSync(join(folder, 'questions.jsonl'), lines.join('\r\n'));
  expect(() => readQuestions(folder)).toThrow(cause);
});

test.each([
  [[], 'Name one folder'],
  [['data', '--arms', 'native,json'], 'arms'],
  [['data', '--sample', 'ten'], 'sample'],
  [['data', '--fast'], '--fast']
])('the arguments %j are refused', (args, cause) => {
  expect(() => parseOptions(args, folder)).toThrow(
    new RegExp(`${cause}[^]*npm run eval`)
  );
});

test('a refused call is malformed, and code that fails is not', () => {
  const usage = { input: 100, output: 10 };
  const reply = { type: 'reply', calls: [{ id: 'a' }], usage };
  const failed = { type: 'tool-ended', callId: 'a', status: 'error' };
  const started = { type: 'tool-started', callId: 'a' };
  const logs = [
    [reply, started, failed, reply, failed, { type: 'condensed' }],
    [reply, { ...failed, status: 'rejected' }, { type: 'condensed', usage }]
  ];
  expect(tally(logs, { status: 'stopped', text: '' })).toMatchObject({
    requests: 4,
    input: 400,
    output: 40,
    calls: 3,
    malformed: 1
  });
  expect(
    tally([], { status: 'error', text: '', remedy: 'use-xml' })
  ).toMatchObject({ requests: 1, calls: 1, malformed: 1 });
});

test('the report adds up what earlier runs have stored, for the sample alone', () => {
  const stored = [
    resultWith('@mean[2.5]'),
    resultWith('@mean[3]', { verifies: false, requests: 5, malformed: 1 }),
    resultWith('@mean[2.5]', { status: 'stopped', verifies: null }),
    resultWith('@mean[2.5]')
  ];
  stored.forEach((it, id) =>
    new Results(folder).write('xml', id, it, EVIDENCE)
  );
  const results = new Results(folder);
  expect(results.read('native', 0)).toBeUndefined();
  const row = report([0, 1, 2, 9].map(questionWith), results)
    .split('\n')
    .at(-1);
  expect(row.replace(/ +/g, ' ')).toBe(
    '| xml | 1 of 3 (33%) | 6% to 79% | 1 | 1 | 1 | 3.0 | 1,000 | 50 | 1 of 3 | 1 of 2 |'
  );
});
