import { setUp } from './bench';
import { tokensIn } from './scripted-model';

function withFiles(paths, options = {}) {
  const bench = setUp(options);
  paths.forEach(path => bench.workspace.files.contents.set(path, 'a\n1\n'));
  bench.kernel.helpers['tables.preview'] = ({ relative }) => ({
    table: 'Columns: a',
    rows: `First rows:\n${'some, long, row\n'.repeat(400)}`,
    found: [],
    doubts: [],
    code: `load(${relative})`,
    replaces: false
  });
  bench.model.otherwise = () => 'Yes.';
  return bench;
}

const FILES = ['sales.csv', 'raw/old sales.xlsx', 'raw/costs.parquet', 'a.py'];
const loaded = text => [...text.matchAll(/load\((.*)\)/g)].map(it => it[1]);

it.each([
  ['hello', []],
  ['plot sales.csv.', ['sales.csv']],
  ['compare the costs with Sales', ['sales.csv', 'raw/costs.parquet']],
  ['open old sales.xlsx', ['raw/old sales.xlsx']],
  ['open missing.csv', []]
])(
  'lists the data files, and describes those that "%s" names',
  async (text, named) => {
    const { ask, model } = withFiles(FILES);
    await ask(text);
    expect(model.last()).toMatch(/^<files>[^]*raw\/costs.parquet \(4 B\)/);
    expect(model.last()).not.toContain('a.py');
    expect(loaded(model.last()).sort()).toEqual(named.sort());
  }
);

it('has the listing in Show Prompt too', async () => {
  const { root } = await withFiles(FILES).open();
  expect((await root.preview()).messages[0].text).toContain('sales.csv');
});

it('describes a file when it is first named, and not again', async () => {
  const { ask, model } = withFiles(FILES);
  for (const text of ['hello', 'see sales.csv', 'sales.csv again']) {
    await ask(text);
  }
  expect([0, 1, 2].map(at => loaded(model.last(at)))).toEqual([
    [],
    ['sales.csv'],
    []
  ]);
});

it.each([
  ['reading is not approved', { settings: { autoApprove: [] } }],
  ['the administrator has it asked for', { policy: { alwaysAsk: ['read'] } }],
  [
    'the tools are off',
    { settings: { disabledTools: ['list_files', 'read_dataframe'] } }
  ]
])('neither lists nor shows files if %s', async (_, options) => {
  const { ask, model, workspace } = withFiles(FILES, options);
  const list = jest.spyOn(workspace.files, 'list');
  await ask('plot sales.csv');
  expect(list).not.toHaveBeenCalled();
  expect(model.last()).not.toContain('<files>');
});

it.each([
  [128_000, 0, 300],
  [128_000, 1, 900],
  [8000, 6, 2000]
])(
  'in a window of %i, keeps many files and %i named ones within %i tokens',
  async (contextWindow, count, limit) => {
    const paths = Array.from({ length: 200 }, (_, at) => `part${at}.csv`);
    const { ask, entries } = withFiles(paths, { contextWindow });
    await ask(`see ${paths.slice(0, count).join(' ')}`);
    const [{ text }] = entries('files-shown');
    expect(loaded(text)).toHaveLength(count);
    expect(tokensIn(text)).toBeLessThanOrEqual(limit);
  }
);

it.each([
  [128_000, 15, false],
  [32_000, 15, true],
  [1_000_000, 40, true]
])(
  'in a window of %i, %i long cells are an outline: %s',
  async (contextWindow, length, outlined) => {
    const source = 'total = frame.groupby("month").sum()\n'.repeat(30);
    const cells = Array.from({ length }, () => source);
    const { ask, model } = withFiles([], { cells, contextWindow });
    await ask('hello');
    expect(model.last().includes('Outline:')).toBe(outlined);
    expect(tokensIn(model.last())).toBeLessThan(outlined ? 2000 : 8000);
  }
);
