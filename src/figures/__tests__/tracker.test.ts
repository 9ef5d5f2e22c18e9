import { displayed } from '../../workspace/__tests__/memory';
import { FIGURES_KEY } from '../key';
import { tracked } from './notebook';

const findings = () =>
  tracked([
    ['print(f"r = {r:.2f}, n = {n}")', 'r = -0.66, n = 172'],
    ['late.mean()', '0.4812'],
    ['plot()', ''],
    '## Findings\n1. In 2024, r = −0.66, n = 172, and 48% were late.'
  ]);

it('gives the old and the new value of each figure whose output has changed', () => {
  const notebook = findings();
  expect(notebook.stale()).toEqual([]);
  expect(notebook.cells[3].metadata).toEqual({});
  notebook.print(0, 'r = -0.62, n = 140');
  expect(notebook.print(1, '0.43')).toEqual([
    '−0.66 → -0.62',
    '172 → 140',
    '48% → 0.43'
  ]);
});

const DESCRIBE = (mean, max) =>
  `        mass  length\ncount  342.0  342.00\nmean  ${mean}   43.92\nstd   801.95    5.46\nmax   ${max}   59.60`;

it.each([
  [
    'The mean mass is 4,202 g.',
    DESCRIBE(4201.75, 6300),
    DESCRIBE(4188.1, 6300),
    '4,202 → 4188.1'
  ],
  [
    'Revenue was $1.2 million.',
    '1234567.8',
    '1434567.8',
    '1.2 million → 1434567.8'
  ],
  [
    'Der Umsatz beträgt 12.473,03 €.',
    '12473.0268',
    '13001.5',
    '12.473,03 → 13001.5'
  ],
  ['平均は552.5です。', '552.5', '560.1', '552.5 → 560.1'],
  ['The fit has $R^2 = 0.82$.', 'R2: 0.8213', 'R2: 0.7755', '0.82 → 0.7755'],
  [
    'Accuracy is `0.91`.',
    'np.float64(0.9123)',
    'np.float64(0.88)',
    '0.91 → 0.88'
  ],
  ['There are 9 gaps.', '9', '5', '9 → 5'],
  ['We keep 140 rows.', '(140, 8)', '(143, 8)', '140 → 143'],
  ['The correlation is 0.66.', '0.66', '-0.66', '0.66 → -0.66'],
  [
    'North has 48%.',
    'North 0.48\nSouth 0.43',
    'South 0.48\nNorth 0.43',
    '48% → 0.43'
  ],
  [
    '| North | 1,153 |',
    'North 1153\nSouth 90',
    'North 1200\nSouth 90',
    '1,153 → 1200'
  ],
  ['From \\$57,000 down.', 'top 57000.0', 'top 61000.0', '57,000 → 61000.0'],
  ['The mean is 43.9.', 'mean 43.92', 'median 44.45', '43.9 → gone']
])('%s is stale', (text, before, after, expected) => {
  expect(tracked([['f()', before], text]).print(0, after)).toEqual([expected]);
});

it.each([
  ['a year', 'Sales in 2024.', '2024', '2025'],
  ['a list number', '12. Next step', '12', '13'],
  ['a heading number', '## 3.2 Results', '3.2', '3.3'],
  ['a reference', 'See Figure 14 and [15].', '14 15', '16 17'],
  [
    'a date',
    'On 2024-03-15 at 14:35, and on March 28.',
    '15 35 28',
    '16 36 29'
  ],
  ['an address', '[a](x/172.html) <img width="172">', '172', '140'],
  ['a formula', '$y = 172 x + 4$', '172', '140'],
  ['code', 'Call `head(172)`.', '172', '140'],
  ['a constant', 'Significant at 0.05.', '0.05', '0.07'],
  ['a change within the rounding', 'About 0.66.', '0.6612', '0.6638'],
  ['a round number', 'About 12,500 orders.', '12473', '12519'],
  ['a reworded line', 'r = 0.66', 'r = 0.66', 'Pearson: 0.66'],
  [
    'a row that has moved',
    'Oslo has 512.',
    '0 Oslo 512\n1 Rome 90',
    '0 Rome 600\n1 Oslo 512'
  ],
  ['another number', 'n = 172', 'r = 0.66, n = 172', 'r = 0.62, n = 172']
])('%s raises no alarm', (_, text, before, after) => {
  expect(tracked([['f()', before], text]).print(0, after)).toEqual([]);
});

it('takes no short figure from a large table that has nothing to do with it', () => {
  const table = from =>
    Array.from({ length: 60 }, (_, n) => `${n}  ${from + n}`).join('\n');
  const notebook = tracked([
    ['df', table(70)],
    ['a', ''],
    'We use 85 trees and 7 folds.'
  ]);
  expect(notebook.print(0, table(300))).toEqual([]);
});

it('follows the number that the words point to, and not its namesake', () => {
  const notebook = tracked([
    ['a', 'rows read: 172'],
    ['b', 'n = 172'],
    'We fit on n = 172.'
  ]);
  expect(notebook.print(0, 'rows read: 180')).toEqual([]);
  notebook.print(0, 'rows read: 172');
  expect(notebook.print(1, 'n = 140')).toEqual(['172 → 140']);
});

it('finds a short figure in a large table by its row and its column', () => {
  const names = 'price rooms age area floor rent tax'.split(' ');
  const matrix = value =>
    [
      ['', ...names],
      ...names.map(row => [
        row,
        ...names.map(column =>
          row + column === 'agerent' ? value : '0.100000'
        )
      ])
    ]
      .map(cells => cells.map(it => it.padStart(10)).join(''))
      .join('\n');
  const notebook = tracked([
    ['df.corr()', matrix('0.931000')],
    ['a', ''],
    'Age and rent go together (r = 0.93).'
  ]);
  expect(notebook.print(0, matrix('0.912000'))).toEqual(['0.93 → 0.912000']);
});

it('reads a table that has only HTML', () => {
  const styled = value =>
    displayed({
      'text/plain': '<pandas.io.formats.style.Styler at 0x7f>',
      'text/html': `<style>#T {width: 48px}</style><table><tr><th>North</th>\n<td>${value}</td></tr></table>`
    });
  const notebook = tracked([{ outputs: [styled('48.1%')] }, 'North has 48%.']);
  notebook.cells[0].stored = [styled('43.0%')];
  expect(notebook.stale()).toEqual(['48% → 43.0%']);
});

it('waits while an output is cleared, and compares what comes after', () => {
  const notebook = findings();
  expect(notebook.print(0, '')).toEqual([]);
  expect(notebook.cells[3].metadata).toEqual({});
  expect(notebook.print(0, 'r = -0.66, n = 140')).toEqual(['172 → 140']);
});

it('follows a line to the cell that replaces a deleted one', () => {
  const notebook = findings();
  Object.assign(notebook.cells[0], { id: 'new', source: 'report()' });
  expect(notebook.print(0, 'r = -0.66, n = 140')).toEqual(['172 → 140']);
  expect(notebook.stale()).toEqual(['172 → 140']);
});

describe('a stale figure', () => {
  let notebook;
  beforeEach(() => {
    notebook = findings();
    notebook.print(0, 'r = -0.62, n = 140');
  });
  const BOTH = ['−0.66 → -0.62', '172 → 140'];

  it('survives a reload, also one that gives the cells new ids', () => {
    expect(notebook.reload()).toEqual(BOTH);
    notebook.cells.forEach(cell => (cell.id += '-again'));
    expect(notebook.reload()).toEqual(BOTH);
  });

  it('survives clearing the outputs, and stores nothing of them', () => {
    expect(JSON.stringify(notebook.cells[3].metadata)).not.toMatch(/0\.62|140/);
    notebook.print(0, '');
    notebook.reload();
    expect(notebook.print(0, 'r = -0.62, n = 140')).toEqual(BOTH);
  });

  it('stays while its neighbour is corrected, which is then followed', () => {
    notebook.cells[3].source = 'r = −0.62, n = 172';
    expect(notebook.stale()).toEqual(['172 → 140']);
    expect(notebook.print(0, 'r = -0.5, n = 172')).toEqual(['−0.62 → -0.5']);
  });

  it('leaves no trace once the output is as it was', () => {
    expect(notebook.print(0, 'r = -0.66, n = 172')).toEqual([]);
    expect(notebook.cells[3].metadata).toEqual({});
  });

  it('may stand beside the new value', () => {
    notebook.cells[3].source = 'The filter took n from 172 to 140.';
    expect(notebook.stale()).toEqual([]);
  });

  it('is dismissed by removing the metadata', () => {
    delete notebook.cells[3].metadata[FIGURES_KEY];
    expect(notebook.stale()).toEqual([]);
    expect(notebook.reload()).toEqual([]);
  });

  it('is no reason to fail on metadata of another shape', () => {
    notebook.cells[3].metadata[FIGURES_KEY] = { version: 1, figures: [7] };
    expect(notebook.reload()).toEqual([]);
  });
});
