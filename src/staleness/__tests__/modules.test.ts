import { Bench } from './bench';

const file = 'helpers.py';
const changed = (bench, since, ...names) => {
  bench.runs.modules = {
    outdated: since === null ? [file] : [],
    names: names.map(name => ({ name, file, since }))
  };
  return bench;
};

describe("a module of the user's that has changed", () => {
  const notebook = () =>
    new Bench('import load\nimport pd', 'df = load', 'df', 'pd');

  it('makes the cells stale that use it, and those that depend on them', async () => {
    const bench = changed(notebook(), null, 'load');
    expect(await bench.stale()).toEqual([
      'c1 module helpers.py',
      'c2 module helpers.py',
      'c3 pending df c2'
    ]);
    expect((await bench.flow()).outdated).toEqual([file]);
  });

  it('leaves them stale after a reload, until they have run', async () => {
    const bench = changed(notebook(), 5, 'load');
    expect((await bench.flow()).outdated).toEqual([]);
    expect(await bench.toRefresh()).toEqual(['c1', 'c2', 'c3']);
    expect(await bench.run('c1', 'c2', 'c3').stale()).toEqual([]);
  });

  it("is followed through a star import and the notebook's functions", async () => {
    const starred = changed(new Bench('*', 'load'), null, 'load');
    expect(await starred.stale()).toEqual(['c2 module helpers.py']);
    const called = new Bench('import load', 'def f load', 'f');
    expect(await changed(called, null, 'load').stale()).toContain(
      'c3 module helpers.py'
    );
  });

  it('does not concern a variable that the notebook defines itself', async () => {
    const bench = changed(new Bench('n = ', 'n'), null, 'n');
    expect(await bench.stale()).toEqual([]);
  });
});

describe('outputs of an earlier kernel', () => {
  it('are those from before a restart, and those beyond what a new kernel has run', () => {
    const { runs, cells } = new Bench('a', 'b');
    const earlier = () => cells.map(cell => runs.isFromEarlierKernel(cell));
    runs.nextKernel();
    expect(earlier()).toEqual([false, false]);
    runs.counted(1);
    expect(earlier()).toEqual([false, true]);
    runs.nextKernel();
    runs.record('c2', 2, 'b');
    expect(earlier()).toEqual([true, false]);
  });
});
