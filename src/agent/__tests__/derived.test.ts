import {
  MemoryRecords,
  printed,
  raised
} from '../../workspace/__tests__/memory';
import { call } from './scripted-model';
import { shielded } from './shielded';

const NO_PARSER = async sources => sources.map(() => null);
const hidden = source => ({ source, private: true, executionCount: 1 });
const ran = (source, fields = {}) => ({
  source,
  executionCount: 2,
  outputs: [printed('4713')],
  ...fields
});

async function summaries({ shield }) {
  const { signal } = new AbortController();
  return (await shield.kernel.call('variables.summarize', {}, signal))
    .summaries;
}

async function derived(bench) {
  await summaries(bench);
  return bench.shield.cells().flatMap(cell => (cell.derived ? cell.id : []));
}

describe('what is computed from private data', () => {
  it('is private too, in variables, outputs and errors', async () => {
    const bench = shielded([hidden('pay = 4711'), ran('alias = pay')]);
    bench.kernel.variables.alias = 'int 4711';
    const frame = 'Cell In[3], line 1\n----> 1 alias';
    bench.kernel.outputsOf = code =>
      code === 'rate'
        ? [printed('two')]
        : [raised('KeyError', '4714', [frame, 'KeyError: 4714'])];
    const results = await bench.calls(
      call('execute_cell', { code: 'alias' }),
      call('execute_cell', { code: 'copy = alias', scratch: true }),
      call('execute_cell', { code: 'copy', scratch: true }),
      call('execute_cell', { code: 'rate' })
    );
    expect(results[0]).toMatch(/private data[^]*1 alias\nKeyError: \(private/);
    expect(results[3]).toContain('two');
    expect(bench.sent()).toContain('alias: private');
    expect(bench.sent()).not.toMatch(/\b471\d\b/);
  });

  it.each([
    'top = pay.head()\ntop',
    'top = duckdb.sql("select * from pay")',
    'top = sales.query("id in @pay")',
    'top = f"{pay.mean():.2f}"',
    'top = globals()["p" + "ay"]',
    'top = Out[1]',
    'for a, top in pay.items():\n    pass',
    'top["a"] = pay',
    'top.append(pay)',
    'top <- pay %>%\n  filter(x > 1)',
    'pay |> head() -> top',
    'top$a <- pay$b',
    'names(top) <- pay'
  ])('is followed through %j, even without a parser', async source => {
    const cells = [hidden('pay <- read(x)'), source, 'print(top)', 'read(x)'];
    expect(await derived(shielded(cells, { parse: NO_PARSER }))).toEqual([
      'c2',
      'c3'
    ]);
  });

  it('includes an object that a call has kept it in', async () => {
    const cells = [
      hidden('pay = 4711'),
      ran('z = scaler.fit_transform(pay)'),
      ran('scaler.mean_')
    ];
    expect(await derived(shielded(cells, { parse: NO_PARSER }))).toEqual([
      'c2',
      'c3'
    ]);
  });

  it.each([
    ['h = display("…", display_id=True)', 'h.update(pay)', ['c2', 'c3']],
    [
      'display("…", display_id="a")',
      'update_display(pay, display_id="a")',
      ['c2', 'c3']
    ],
    [
      'h = display("…", display_id=True)',
      'display(pay, display_id=True)',
      ['c3']
    ]
  ])('includes %s only if %s can update it', async (made, update, ids) => {
    const cells = [hidden('pay = 4711'), ran(made), ran(update)];
    expect(await derived(shielded(cells, { parse: NO_PARSER }))).toEqual(ids);
  });

  it('is shared for one cell, until its code changes', async () => {
    const bench = shielded([
      hidden('pay = 4711'),
      ran('rate = pay', { shared: true }),
      ran('rate'),
      ran('pay')
    ]);
    expect(await derived(bench)).toEqual(['c4']);
    expect(await summaries(bench)).toEqual({ pay: 'private', rate: 'int 2' });
    Object.assign(bench.notebook.list[1], {
      source: 'rate = pay pay',
      shared: false
    });
    expect(await derived(bench)).toEqual(['c2', 'c4']);
    await bench.calls(call('execute_cell', { cell_id: 'c2' }));
    expect(await derived(bench)).toEqual(['c2', 'c3', 'c4']);
  });

  it.each([
    ['names.append("Ann")', ['c2']],
    ['names.head(20)', []]
  ])(
    'depends on whether a private %s stores something',
    async (source, ids) => {
      const bench = shielded([hidden(source), 'names'], { parse: NO_PARSER });
      expect(await derived(bench)).toEqual(ids);
    }
  );

  it('is not assumed from a comment', async () => {
    const cells = [hidden('pay = 1'), 'a = pay', 'b = 1 # from pay'];
    expect(await derived(shielded(cells))).toEqual(['c2']);
  });

  it('stays hidden in outputs whose code has been edited', async () => {
    const bench = shielded([hidden('pay = 4711'), ran('pay')]);
    await summaries(bench);
    bench.notebook.list[1].source = 'rate';
    expect(await derived(bench)).toEqual(['c2']);
  });

  it('is hidden in a copy of the notebook from before the tag', async () => {
    const cells = ['pay = 4711', 'top = pay', 'top'].map(source => ({
      cell_type: 'code',
      source,
      outputs: [printed('4713')]
    }));
    const files = {
      'copy.ipynb': JSON.stringify({ cells }),
      'export.py': 'pay = 4711\nrate = 2'
    };
    const bench = shielded([hidden('pay = 4711')], { files });
    const results = await bench.calls(
      call('read_file', { path: 'copy.ipynb' }),
      call('read_file', { path: 'export.py' })
    );
    expect(results[1]).toMatch(/\[private \w+\]\nrate = 2/);
    expect(results.join()).not.toMatch(/\b471\d\b/);
  });
});

describe('a private cell that opens a connection', () => {
  async function hidesAnalysis(source, summary?) {
    const bench = shielded([hidden(source), ran('df = read(query, con)')], {
      parse: NO_PARSER
    });
    bench.kernel.variables = summary ? { con: summary } : {};
    return (await derived(bench)).length > 0;
  }

  it.each([
    ['import db\npw = "x"\ncon = db.connect(\n  password=pw\n)'],
    ['con <- DBI::dbConnect(RPostgres::Postgres(), password = "x")'],
    ['engine = create_engine(url)\ncon = engine.connect()\ncon'],
    ['con = connect(a)\npay = pd.read_sql(q, con)', 'Connection (sqlite3)'],
    ['con = duckdb.connect()\ncon.execute("INSTALL httpfs; SET s3_key = 1;")'],
    ['con = requests.Session()\ncon.headers["Key"] = key'],
    ['con = our_warehouse("x")', 'Engine (sqlalchemy)'],
    ['con = boto3.client("s3")', 'S3 (botocore)']
  ])('does not hide the analysis: %j', async (...[source, summary]) => {
    expect(await hidesAnalysis(source, summary)).toBe(false);
  });

  it.each([
    ['con = connect(a).execute(q).fetchall()'],
    ['con = connect(a)\npay.to_sql("pay", con)', 'Connection (sqlite3)'],
    ['con = connect(a)\ncon.execute("insert 1")', 'Connection (sqlite3)'],
    ['con = db.execute(q)', 'DuckDBPyConnection (duckdb)'],
    ['con = Client("Ann")', 'Client'],
    ['con = connect(a)', 'DataFrame 2×1: pay']
  ])('does hide it if that holds data: %j', async (...[source, summary]) => {
    expect(await hidesAnalysis(source, summary)).toBe(true);
  });

  it('has its strings cut from the errors of the analysis', async () => {
    const source = 'con = connect("db.internal", "annika")';
    const bench = shielded([hidden(source)], { parse: NO_PARSER });
    bench.kernel.outputsOf = () => [
      printed('on db.internal'),
      raised('Denied', 'no table for annika', ['Denied: no table for annika'])
    ];
    const [text] = await bench.calls(call('execute_cell', { code: 'f(con)' }));
    expect(text).toMatch(/on \[private \w+\]\nDenied: no table for \[private/);
  });
});

describe('after a private cell is deleted', () => {
  async function deleted() {
    const records = new MemoryRecords();
    const bench = shielded([hidden('pay = 4711'), ran('pay')], { records });
    await summaries(bench);
    expect(records.metadata).toBeUndefined();
    bench.notebook.list.shift();
    await summaries(bench);
    const reload = kernelId =>
      shielded([ran('pay', { id: 'c2' })], { records, kernelId });
    return { bench, records, reload };
  }

  it.each(['browser', 'metadata'])(
    'a reload shows nothing, with the %s lost',
    async lost => {
      const { records, reload } = await deleted();
      records[lost] = undefined;
      const page = reload('first');
      expect((await summaries(page)).pay).toBe('private');
      expect(await derived(page)).toEqual(['c2']);
    }
  );

  it('a new kernel frees its names, and each output once that is run again', async () => {
    const { records, reload } = await deleted();
    const page = reload('second');
    expect((await summaries(page)).pay).toBe('int 4711');
    expect(await derived(page)).toEqual(['c2']);
    await page.calls(call('execute_cell', { cell_id: 'c2' }));
    expect(await derived(page)).toEqual([]);
    expect(records.read()).toEqual([]);
  });

  it('a restart does the same', async () => {
    const { bench } = await deleted();
    bench.shield.data.noteRestart(bench.notebook.cells());
    expect((await summaries(bench)).pay).toBe('int 4711');
    expect(await derived(bench)).toEqual(['c2']);
  });
});

it('untagging after a reload frees what the cell had made private', async () => {
  const records = new MemoryRecords();
  const cells = [hidden('pay = 4711'), ran('rate = pay')];
  await summaries(shielded(cells, { records }));
  const page = shielded(cells, { records });
  await summaries(page);
  page.notebook.list[0].private = false;
  expect(await summaries(page)).toEqual({ pay: 'int 4711', rate: 'int 2' });
});

it("tells the model that a private cell's output is there", async () => {
  const bench = shielded([hidden('pay = 4711')]);
  bench.kernel.outputsOf = () => [printed('4713')];
  expect(await bench.calls(call('execute_cell', { cell_id: 'c1' }))).toEqual([
    'Cell c1 ran.\n[The output is shown to the user only, because the cell is private.]'
  ]);
});
