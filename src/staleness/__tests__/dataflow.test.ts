import fc from 'fast-check';
import { Runs } from '../runs';
import { Bench, ObservedBench } from './bench';

// The large and the random cases take seconds on a loaded machine.
jest.setTimeout(120_000);

describe('stale cells', () => {
  const chain = () => new Bench('a = 1', 'b = a', 'b', 'c = 1');

  it('follow an edit, and clear as the cells run', async () => {
    const bench = chain().edit('c1', 'a = 2');
    expect(await bench.stale()).toEqual([
      'c1 edited',
      'c2 pending a c1',
      'c3 pending b c2'
    ]);
    expect(await bench.run('c1').stale()).toEqual([
      'c2 rerun a c1',
      'c3 pending b c2'
    ]);
    expect(await bench.run('c2', 'c3').stale()).toEqual([]);
  });

  it('ignore comments, imports and an edit that was taken back', async () => {
    const bench = new Bench('import pd', 'pd ! 1', 'a = pd', 'a');
    bench.edit('c1', 'import pd\nimport np').run('c1', 'c2');
    await bench.edit('c3', 'a = 2').flow();
    expect(await bench.edit('c3', 'a = pd # Why').stale()).toEqual([]);
  });

  it('stay while a cell does not parse', async () => {
    const flow = await chain().edit('c2', 'b = f(').flow();
    expect([...flow.stale.keys(), ...flow.missing.keys()]).toEqual([
      'c2',
      'c3'
    ]);
  });

  it('follow what a function reads and changes where it is called', async () => {
    const bench = new Bench(
      'def f g',
      'def g k !log',
      'k = 1',
      'log = 1',
      'f',
      'log'
    );
    expect(await bench.run('c3').stale()).toEqual([
      'c5 rerun k c3',
      'c6 pending log c5'
    ]);
  });

  it('include one that saw the work of a cell below', async () => {
    const bench = new Bench('df = 1', 'df', 'df ! 1').run('c2');
    expect(await bench.stale()).toEqual(['c2 out-of-order df c3']);
    expect(await bench.toRefresh()).toEqual(['c1', 'c2', 'c3']);
  });

  it('include one that had a value from deleted code, until that is undone', async () => {
    const frames = () => new Bench('df = 1', 'df ! 1', 'df');
    const rewritten = frames().edit('c2', 'x = 1').run('c2');
    expect(await rewritten.stale()).toEqual(['c3 deleted df']);
    const bench = frames().remove('c2').run('c3');
    expect(await bench.stale()).toEqual(['c3 deleted df']);
    bench.runs.undone();
    expect(await bench.run('c3').stale()).toEqual([]);
  });

  it('clear when an undo brings back a source with its outputs', async () => {
    const bench = chain().edit('c1', 'a = 2').run('c1').edit('c1', 'a = 1');
    bench.cell('c1').executionCount = 1;
    expect(await bench.stale()).toEqual([]);
  });

  it('clear when an undo takes back an edit from before a reload', async () => {
    const bench = chain().edit('c1', 'a = 2');
    bench.runs = new Runs();
    await bench.flow();
    bench.runs.restored(bench.edit('c1', 'a = 1').cell('c1'));
    expect(await bench.stale()).toEqual([]);
  });

  it("stay when an undo goes back to the user's own edit", async () => {
    const bench = new Bench('a = 1');
    bench.runs = new Runs();
    await bench.flow();
    await bench.edit('c1', 'a = 2').flow();
    bench.edit('c1', 'a = 3');
    bench.runs.restored(bench.edit('c1', 'a = 2').cell('c1'));
    expect(await bench.stale()).toEqual(['c1 edited']);
  });

  it('clear when the undone run had the same count in a newer kernel', async () => {
    const bench = chain();
    bench.runs.nextKernel();
    bench.runs.record('c1', 1, 'a = 2');
    bench.runs.restored(bench.cell('c1'));
    expect(await bench.stale()).toEqual([]);
    bench.runs.restored(bench.edit('c1', 'a = 2').cell('c1'));
    expect(await bench.stale()).toEqual(['c2 rerun a c1', 'c3 pending b c2']);
  });

  it('stay when an undo takes back an edit that the user has run since', async () => {
    const bench = new Bench('a = 1').edit('c1', 'a = 2').run('c1');
    bench.runs.restored(bench.edit('c1', 'a = 1').cell('c1'));
    expect(await bench.stale()).toEqual(['c1 edited']);
  });

  it('tell outputs that come back from before a reload from those of a collaborator', async () => {
    const bench = new Bench('df = 1', 'x = 1', 'df ! 1').remove('c3');
    bench.runs.nextKernel();
    bench.insert(2, 'df').cell('c4').executionCount = 2;
    expect(await bench.stale()).toEqual([]);
    bench.runs.sentByOthers(7);
    bench.cell('c1').executionCount = 7;
    expect(await bench.stale()).toEqual(['c4 rerun df c1']);
  });

  it('count runs in a new kernel as later than all before', async () => {
    const bench = chain();
    bench.runs.nextKernel();
    bench.runs.record('c1', 1, 'a = 1');
    expect(await bench.stale()).toEqual(['c2 rerun a c1', 'c3 pending b c2']);
  });

  it('are found in 5,000 cells, of which only the changed one is parsed again', async () => {
    const sources = Array.from({ length: 5000 }, (_, at) => `df ! ${at}`);
    const bench = new Bench('df = 1', ...sources);
    await bench.flow();
    bench.sent = [];
    expect(await bench.edit('c2', 'df ! 7 7').stale()).toHaveLength(5000);
    expect(await bench.toRefresh()).toHaveLength(5001);
    expect(bench.sent).toEqual(['df ! 7 7']);
  });
});

describe('a change that the text does not show', () => {
  const cells = ['df = 100', 'df ~ 1', 'df'];

  it.each([Bench, ObservedBench])(
    'is made afresh after an edit',
    async Kind => {
      const bench = new Kind(...cells).edit('c2', 'df ~ 2');
      expect(await bench.stale()).toEqual(['c2 edited', 'c3 pending df c2']);
      expect(await bench.toRefresh()).toEqual(['c1', 'c2', 'c3']);
    }
  );

  it('is not presumed of a call that was seen to change nothing', async () => {
    const bench = new Bench(...cells).saw('c2').edit('c2', 'df ~ 2');
    expect(await bench.stale()).toEqual(['c2 edited']);
    expect(await bench.toRefresh()).toEqual(['c2']);
  });

  it('is presumed of an unobserved run once the next is seen to make it', async () => {
    const bench = new Bench('df = 1', 'x = df 1').edit('c2', 'x = df 2');
    bench.run('c2').saw('c2', { name: 'df' });
    expect(await bench.stale()).toEqual(['c2 repeated df']);
    expect(await bench.toRefresh()).toEqual(['c1', 'c2']);
  });

  it.each([
    ['rng = 0', 'a = rng', 'b = rng', 'rng'],
    ['SEED', 'a = DRAW', 'b = DRAW', 'the random state']
  ])('is made by each draw after %s', async (seed, first, second, name) => {
    const bench = new Bench(seed, first, second).edit('c2', `${first} 2`);
    bench.runs.consumables = ['rng'];
    expect(await bench.stale()).toEqual(['c2 edited', `c3 pending ${name} c2`]);
    expect(await bench.toRefresh()).toEqual(['c1', 'c2', 'c3']);
  });

  it('is of no account in a generator that nothing has seeded', async () => {
    const bench = new Bench('a = DRAW', 'b = DRAW').run('c1', 'c1');
    expect(await bench.stale()).toEqual([]);
  });
});

describe('a cell that runs on its own result', () => {
  const [price, own] = [{ altered: [1] }, { altered: [2] }];
  const [adds, nothing] = [{ added: [2], altered: [] }, undefined];

  it.each([
    ['doubles a column again', 'df ~ 1', price, price, true],
    ['adds the same column again', 'df ~ 1', adds, nothing, false],
    ['drops the same rows again', 'df ~ 1', price, nothing, false],
    ['gives its own column other values', 'df ~ 2', adds, own, false],
    ['doubles a column by other code', 'df ~ 2', price, price, true],
    ['would drop fewer rows now', 'df ! 2', price, nothing, true]
  ])('%s', async (_, source, first, second, stale) => {
    const writes = write => (write ? [{ name: 'df', ...write }] : []);
    const bench = new Bench('df = 1', 'df ~ 1', 'df');
    bench.saw('c2', ...writes(first)).edit('c2', source);
    bench
      .run('c2')
      .saw('c2', ...writes(second))
      .run('c3');
    expect(await bench.stale()).toEqual(
      stale ? ['c2 repeated df', 'c3 pending df c2'] : []
    );
  });

  it('counts what a failed run had done, but not what an undo took back', async () => {
    const bench = new ObservedBench('df = 1', 'df ~ 1');
    bench.runs.all('c2')[0].failed = true;
    expect(await bench.run('c2').stale()).toEqual(['c2 repeated df']);
    bench.runs.undone();
    expect(await bench.run('c2').stale()).toEqual([]);
  });
});

describe('missing names', () => {
  const missing = async bench =>
    Object.fromEntries((await bench.flow()).missing);

  it('are those used too early, never defined or deleted', async () => {
    expect(await missing(new Bench('a b', 'a = 1', 'del a', 'a'))).toEqual({
      c1: [{ name: 'a', below: 'c2' }, { name: 'b' }],
      c4: [{ name: 'a' }]
    });
  });

  it('are not guessed below a cell that may define anything', async () => {
    expect(await missing(new Bench('a', '*', 'b'))).toEqual({
      c1: [{ name: 'a' }]
    });
  });
});

describe('the cells to run', () => {
  it('leave out what is up to date, even if it reuses a name', async () => {
    const bench = new Bench('df = 1', 'ax = df', 'ax = df 2', 'ax');
    expect(await bench.edit('c2', 'ax = df 3').toRefresh()).toEqual(['c2']);
  });

  it('include those whose values the kernel has lost', async () => {
    const bench = new Bench('import pd', 'x = 1', 'df = pd', 'df');
    bench.edit('c4', 'df 2').values.clear();
    expect(await bench.toRefresh()).toEqual(['c1', 'c3', 'c4']);
  });
});

describe('after any edits, moves, deletions and runs', () => {
  const name = fc.constantFrom('a', 'b', 'c');
  const source = fc
    .tuple(
      name,
      fc.constantFrom(' = ', ' ! ', ' ~ ', ' '),
      fc.array(name, { maxLength: 2 }),
      fc.nat(3)
    )
    .map(([target, how, reads, n]) => target + how + [...reads, n].join(' '));
  const kind = fc.constantFrom(
    'edit',
    'insert',
    'remove',
    'move',
    'run',
    'run'
  );
  const steps = fc.array(fc.tuple(kind, fc.nat(), fc.nat(), source), {
    maxLength: 8
  });
  const START = ['a = 0', 'b = 0', 'c = 0'];

  function play(sources, played) {
    const bench = new ObservedBench(...START, ...sources);
    for (const [kind, first, second, source] of played) {
      const place = at =>
        START.length + (at % (bench.cells.length - START.length || 1));
      const cell = bench.cells[place(first)];
      if (kind === 'insert' || !cell) {
        bench.insert(place(first), source);
      } else if (kind === 'move') {
        bench.remove(cell.id).cells.splice(place(second), 0, cell);
      } else {
        bench[kind](cell.id, ...(kind === 'edit' ? [source] : []));
      }
      // What such code changes is not known until it has run.
      const unknown = bench.cells.filter(
        ({ id, source }) =>
          source.includes('~') && bench.runs.all(id).at(-1)?.source !== source
      );
      bench.run(...unknown.map(({ id }) => id));
    }
    return bench;
  }

  function wrong(bench) {
    const clean = new Bench(...bench.cells.map(cell => cell.source));
    return bench.cells
      .filter(
        (cell, at) => cell.output && cell.output !== clean.cells[at].output
      )
      .map(cell => cell.id);
  }

  const holds = check =>
    fc.assert(
      fc.asyncProperty(
        fc.array(source, { maxLength: 6 }),
        steps,
        (sources, played) => check(play(sources, played))
      ),
      { seed: 6, numRuns: 300 }
    );

  it('each output that a run from the top would change is marked', () =>
    holds(async bench => {
      const { stale } = await bench.flow();
      expect(wrong(bench).filter(id => !stale.has(id))).toEqual([]);
    }));

  it('running the stale cells leaves every output right, and no mark', () =>
    holds(async bench => {
      bench.run(...(await bench.toRefresh()));
      expect([...wrong(bench), ...(await bench.stale())]).toEqual([]);
    }));
});
