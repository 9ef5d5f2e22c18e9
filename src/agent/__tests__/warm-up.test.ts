import { NEVER, setUp } from './bench';
import { shielded } from './shielded';

/** Begins to type a message, as the composer reports it. */
async function typing(bench) {
  const { root } = await bench.open();
  await root.warmUp();
  bench.model.script('Done.');
  return root;
}

it('asks the kernel but leaves the endpoint alone until something is typed', async () => {
  const bench = setUp();
  const connect = jest.spyOn(bench.host, 'connect');
  await (await bench.open()).root.askKernel();
  expect(connect).not.toHaveBeenCalled();
  const asked = jest.spyOn(bench.kernel, 'call');
  bench.model.script('Done.');
  await bench.ask('Go');
  expect(asked).not.toHaveBeenCalled();
});

describe('while a message is typed', () => {
  it('the kernel is asked, so that the request need not wait for it', async () => {
    const bench = setUp({ cells: ['a = 1'] });
    bench.kernel.variables = { a: 'int 1' };
    await typing(bench);
    const asked = jest.spyOn(bench.kernel, 'call');
    await bench.ask('Go');
    expect(asked).not.toHaveBeenCalled();
    expect(bench.model.last()).toContain('a: int 1');
    expect(bench.model.requests[0].system).toContain('Python 3.12.0');
  });

  it('nothing is logged or sent, and no failure shows', async () => {
    const bench = setUp();
    bench.kernel.helpers = {};
    bench.host.connect = () => Promise.reject(new Error('No model.'));
    const { log } = await typing(bench);
    expect(log.entries.map(({ type }) => type)).toEqual(['started']);
    expect(bench.model.requests).toEqual([]);
  });

  it('code may run, and the request has what is there afterwards', async () => {
    const bench = setUp({ cells: ['a = 1'] });
    bench.kernel.variables = { a: 'int 1' };
    await typing(bench);
    bench.notebook.cell('c1').source = 'a = 2';
    bench.kernel.variables = { a: 'int 2' };
    bench.kernel.helpers['system.describe'] = () => ({
      notebookFolder: '/new'
    });
    await bench.notebook.runCell('c1').done;
    await bench.ask('Go');
    expect(bench.model.last()).toMatch(/a: int 2[^]*a = 2/);
    expect(bench.model.requests[0].system).toContain('/new');
  });

  it('a busy kernel is asked again once it is free', async () => {
    const bench = setUp();
    bench.kernel.status = 'busy';
    await typing(bench);
    bench.kernel.status = 'idle';
    await bench.ask('Go');
    expect(bench.model.requests[0].system).toContain('Python 3.12.0');
  });

  it.each([false, true])(
    'a cell may become private, which hides its variable (then deleted: %s)',
    async deleted => {
      const bench = shielded([{ source: 'pay = 4711', executionCount: 1 }]);
      await typing(bench);
      bench.notebook.cell('c1').private = true;
      await bench.shield.refresh();
      if (deleted) {
        bench.notebook.list.pop();
      }
      await bench.ask('Go');
      expect(bench.sent()).toContain('pay: private');
      expect(bench.sent()).not.toContain('4711');
    }
  );

  it('a kernel that does not answer is let go by Stop', async () => {
    const bench = setUp();
    const conversation = await bench.open();
    const asked = new Promise<AbortSignal>(resolve => {
      bench.kernel.call = (_helper, _args, signal) => (resolve(signal), NEVER);
    });
    void conversation.root.warmUp();
    const signal = await asked;
    const end = conversation.send('Go');
    await bench.until(task => task.activity.phase.name === 'preparing');
    await new Promise(resolve => setTimeout(resolve));
    await conversation.stop();
    expect((await end).status).toBe('stopped');
    expect(signal.aborted).toBe(true);
  });
});
