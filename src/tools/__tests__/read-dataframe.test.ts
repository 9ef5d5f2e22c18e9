import {
  MemoryWorkspace,
  printed,
  raised
} from '../../workspace/__tests__/memory';
import { countTokens } from '../../base/budget';
import { readDataframe } from '../read/read-dataframe';
import { callTool, contextWith, prepare } from './harness';

const CODE = 'sales = pd.read_csv("sales.csv", sep=";")';

function setUp(found = {}, sources = []) {
  const workspace = new MemoryWorkspace(sources, {
    path: 'q3/report.ipynb',
    files: { 'q3/sales.csv': '', 'q3/export': '', 'q3/.env': '' }
  });
  const calls = [];
  workspace.kernel.helpers['tables.preview'] = args => {
    calls.push(args);
    return {
      table: 'A sample of 3 rows',
      found: ["Separator ';'."],
      doubts: ['Dates are ambiguous.'],
      code: CODE,
      replaces: false,
      ...found
    };
  };
  workspace.kernel.helpers['tables.describe'] = args => {
    calls.push(args);
    return { table: 'DataFrame, 900 rows' };
  };
  return { workspace, calls };
}

it('has the companion name the encoding of bytes that the kernel hands back', async () => {
  const { workspace } = setUp();
  const { helpers } = workspace.kernel;
  const preview = helpers['tables.preview'];
  const read = (bytes: string) => {
    helpers['tables.preview'] = args =>
      args.detected
        ? { ...preview(args), found: [`Encoding ${args.detected}.`] }
        : { undecoded: btoa(bytes) };
    return callTool(readDataframe, { path: 'sales.csv' }, { workspace });
  };

  expect((await read('caf\xe9')).text).toContain('Encoding cp1252.');
  await expect(read('\0\x01')).rejects.toThrow('binary file');
});

it('previews the file beside the notebook, and changes nothing', async () => {
  const { workspace, calls } = setUp();
  const args = { path: 'sales.csv', options: { sep: ';' } };
  const { text, proposal } = await callTool(readDataframe, args, { workspace });

  expect(calls).toEqual([
    {
      absolute: '/root-dir/q3/sales.csv',
      relative: 'sales.csv',
      options: { sep: ';' }
    }
  ]);
  expect(text).toMatch(
    /^sales.csv \(q3\/sales.csv from the server root\), 0 B: /
  );
  expect(text).toContain('Check: Dates are ambiguous.');
  expect(text).toContain(CODE);
  expect([proposal.code, proposal.changes]).toEqual([undefined, undefined]);
  expect(workspace.kernel.ran).toEqual([]);
});

it('loads a variable in a new cell, and describes the whole table', async () => {
  const { workspace } = setUp();
  workspace.kernel.outputsOf = () => [printed('first rows')];
  const args = { path: 'sales.csv', variable: 'sales' };
  const { text, proposal } = await callTool(readDataframe, args, { workspace });

  expect(workspace.own.sources()).toEqual([`${CODE}\nsales.head()`]);
  expect(workspace.kernel.ran).toEqual([proposal.code]);
  expect(text).toMatch(/900 rows.*Dates are ambiguous.*first rows/s);
  expect(text).not.toMatch(/sample|replaced/);
});

it("loads a table in another notebook, through that one's kernel", async () => {
  const { workspace } = setUp();
  const other = setUp().workspace.own;
  workspace.others.set('q3/other.ipynb', other);
  await workspace.files.write({
    path: 'q3/other.ipynb',
    before: null,
    after: '{}'
  });
  workspace.kernel.status = 'dead';
  const args = {
    path: 'sales.csv',
    variable: 'sales',
    notebook: 'other.ipynb'
  };
  await callTool(readDataframe, args, { workspace });

  expect(other.kernel.ran).toEqual([`${CODE}\nsales.head()`]);
  expect(workspace.own.sources()).toEqual([]);
});

it('warns the user and the model that a variable is replaced', async () => {
  const { workspace } = setUp({ replaces: true });
  const args = { path: 'sales.csv', variable: 'sales' };
  const { text, proposal } = await callTool(readDataframe, args, { workspace });

  expect(proposal.detail).toBe('This replaces the variable sales.');
  expect(text).toContain('It replaced the earlier sales.');
});

it('does not pass off an older variable as the table when the cell fails', async () => {
  const { workspace } = setUp({ replaces: true });
  workspace.kernel.outputsOf = () => [raised('MemoryError', '')];
  const args = { path: 'sales.csv', variable: 'sales' };
  const result = await callTool(readDataframe, args, { workspace });

  expect(result.failed).toBe(true);
  expect(result.text).toContain('MemoryError');
  expect(result.text).not.toMatch(/900 rows|replaced/);
});

it('describes a frame by name, unless a file has that name', async () => {
  const { workspace, calls } = setUp();
  const frame = await callTool(readDataframe, { path: 'df' }, { workspace });
  await callTool(readDataframe, { path: 'export' }, { workspace });

  expect(frame.text).toBe('The variable df: DataFrame, 900 rows');
  expect(calls).toMatchObject([{ name: 'df' }, { relative: 'export' }]);
});

it.each([
  [{ path: 'df.drop(0, inplace=True)' }, 'does not exist'],
  [{ path: 'sales.csv', variable: 'a; import os' }, 'plain name'],
  [{ path: '../../secret.csv' }, 'outside the server root'],
  [{ path: '.env' }, 'secrets'],
  [{ path: 'sales.csv/*' }, 'not a folder']
])('refuses %j before it reaches the kernel', async (args, reason) => {
  const { workspace, calls } = setUp();

  await expect(prepare(readDataframe, args, { workspace })).rejects.toThrow(
    reason
  );
  expect(calls).toEqual([]);
});

it('cuts a wide table to the budget, and keeps the doubts and the code', async () => {
  const { workspace } = setUp({ table: 'column (float64), '.repeat(2000) });
  const parts = { workspace, budget: 500 };
  const { text } = await callTool(readDataframe, { path: 'sales.csv' }, parts);

  expect(countTokens(text)).toBeLessThanOrEqual(500);
  expect(text).toMatch(/left out.*Dates are ambiguous.*sep=";"/s);
});

describe('a preview with many values, footnotes and rows', () => {
  const lines = (heading, line) =>
    [heading, ...Array.from({ length: 30 }, (_, at) => line(at))].join('\n');
  const parts = {
    details: lines('Distinct values:', at => `  q${at}: 'no', 'No', 'yes'`),
    quotes: lines('Skipped below:', at => `  Note ${at}: it counts twice.`),
    rows: lines('All rows:', at => `row${at},1.5,some words`)
  };
  const textWithin = async (budget, more = {}) => {
    const { workspace } = setUp({ ...parts, ...more });
    const args = { path: 'sales.csv' };
    const { text } = await callTool(readDataframe, args, { workspace, budget });
    expect(countTokens(text)).toBeLessThanOrEqual(budget);
    return text;
  };

  it('is whole where there is room', async () => {
    const text = await textWithin(4000);
    Object.values(parts).forEach(part => expect(text).toContain(part));
  });

  it('keeps the start of each, the doubts and the code in little room', async () => {
    expect(await textWithin(400)).toMatch(
      /3 rows.*q0:.*cut short.*First rows:\nrow0.*Note 0.*ambiguous.*sep=";"/s
    );
  });

  it('never shows a part of the code', async () => {
    const text = await textWithin(400, { code: `${CODE}\n`.repeat(50) });
    expect(text).not.toContain('read_csv');
    expect(text).toContain('Give read_dataframe `variable`');
  });
});

it.each([
  [['import os, polars as pl'], true],
  [['import pandas as pd, numpy', 'import polars as pl\npl.read_csv(a)'], true],
  [['import polars as pl', 'import pandas as pd\npd.read_csv(a)'], undefined],
  [['import pylab as pl\npl.plot(a)'], undefined]
])('for the cells %j, asks for Polars: %s', async (sources, polars) => {
  const { workspace, calls } = setUp({}, sources);
  await callTool(readDataframe, { path: 'sales.csv' }, { workspace });

  expect(calls[0].polars).toBe(polars);
});

describe('a folder', () => {
  const FILES = [
    'a1.csv',
    'a2.csv',
    'b.txt',
    '.c.csv',
    '~$d.xlsx',
    'old/a3.csv'
  ];

  function withFolder(names = FILES, groups = 1) {
    const { workspace, calls } = setUp();
    const { helpers } = workspace.kernel;
    names.forEach(name => workspace.files.contents.set(`q3/raw/${name}`, 'a'));
    helpers['tables.folders.preview'] = args => ({
      groups: Array.from({ length: groups }, (_, at) => ({
        ...helpers['tables.preview'](args),
        title: `Group ${at + 1}`,
        rows: `First rows:\n${'some, long, row\n'.repeat(200)}`
      })),
      notes: ['One is empty.']
    });
    return { workspace, calls };
  }

  it.each([
    ['raw', ['a1.csv', 'a2.csv', 'old/a3.csv']],
    ['raw/a*.csv', ['a1.csv', 'a2.csv']],
    ['raw\\*.txt', ['b.txt']],
    ['raw/**/a[13].csv', ['a1.csv', 'old/a3.csv']]
  ])('%s stands for its tables', async (path, names) => {
    const { workspace, calls } = withFolder();
    const { text } = await callTool(readDataframe, { path }, { workspace });

    expect(calls).toMatchObject([{ relative: 'raw', names, unexamined: [] }]);
    expect(text).toMatch(/^Group 1: .*sep=";".*One is empty/s);
  });

  it('says when nothing matches', async () => {
    await expect(
      callTool(readDataframe, { path: 'raw/*.ods' }, withFolder())
    ).rejects.toThrow('Nothing matches *.ods in raw');
  });

  it.each(['load("raw/a2.csv")', 'Path("raw").glob("*2.csv")'])(
    'leaves out a file that a cell with private data uses: %s',
    async source => {
      const { workspace, calls } = withFolder();
      const cell = { type: 'code', source, derived: true };
      workspace.own.cells = () => [cell];
      const { text } = await callTool(
        readDataframe,
        { path: 'raw' },
        { workspace }
      );

      expect(JSON.stringify(calls)).not.toContain('a2.csv');
      expect(text).toContain('the user must agree to each: 1');
    }
  );

  it('has some of very many files examined, from first to last', async () => {
    const names = Array.from({ length: 900 }, (_, at) => `${1000 + at}.csv`);
    const { workspace, calls } = withFolder(names);
    await callTool(readDataframe, { path: 'raw' }, { workspace });

    expect(calls[0].names).toHaveLength(200);
    expect(calls[0].names.at(-1)).toBe('1899.csv');
    expect(calls[0].unexamined).toHaveLength(700);
  });

  it('names every group within the budget', async () => {
    const parts = { ...withFolder(FILES, 12), budget: 3000 };
    const { text } = await callTool(readDataframe, { path: 'raw' }, parts);

    expect(countTokens(text)).toBeLessThanOrEqual(3000);
    expect(text).toMatch(/Group 1:.*sep=";".*Group 12:.*option `group`/s);
  });
});

it('is offered only with a Python kernel', () => {
  const offered = language =>
    readDataframe.available(contextWith({ language }));

  expect(['python', 'r'].map(offered)).toEqual([true, false]);
});
