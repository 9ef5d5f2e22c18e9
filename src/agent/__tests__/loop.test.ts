import { ModelError } from '../../model/model';
import { displayed, printed, raised } from '../../workspace/__tests__/memory';
import { NEVER, setUp } from './bench';
import { all, call } from './scripted-model';

const run = code => call('execute_cell', { code });

describe('a turn', () => {
  it('adds a cell, runs it and answers in two requests', async () => {
    const { ask, model, notebook, kernel, agent } = setUp({ cells: ['x = 1'] });
    kernel.outputsOf = () => [printed('2\n')];
    model.script(run('print(x + 1)'), 'It is 2.');

    expect(await ask('Add one')).toEqual({ status: 'done', text: 'It is 2.' });
    expect(notebook.sources()).toEqual(['x = 1', 'print(x + 1)']);
    expect(model.requests).toHaveLength(2);
    expect(model.last()).toBe(`Cell ${notebook.list[1].id} ran.\n2`);
    expect(agent.shown.root.log.state.title).toBe('Add one');
  });

  it('extends each request by the next, whatever changes meanwhile', async () => {
    const { ask, model, notebook, kernel, agent } = setUp({ cells: ['a'] });
    model.script(run('b'), 'One.', run('c'), 'Two.');
    await ask('First');
    notebook.list[0].source = 'changed';
    kernel.variables.df = 'DataFrame 2×2';
    kernel.activity++;
    agent.shown.root.setTodos([{ content: 'Plot', status: 'completed' }]);
    await ask('Second');

    model.requests.slice(1).forEach((request, index) => {
      const { messages, ...fixed } = model.requests[index];
      expect(request).toMatchObject(fixed);
      expect(request.messages.slice(0, messages.length)).toEqual(messages);
    });
    expect(model.last(2)).toMatch(
      /\[x\] Plot[^]*changed[^]*df: DataFrame[^]*Second$/
    );
  });

  it('skips the calls after one that fails', async () => {
    const { ask, model, kernel, statuses } = setUp();
    kernel.outputsOf = code => (code === 'b' ? [raised('NameError', 'b')] : []);
    model.script(all(run('a'), run('b'), run('c')), 'Sorry.');
    await ask('Go');
    expect(statuses()).toEqual(['ok', 'error', 'skipped']);
    expect(kernel.ran).toEqual(['a', 'b']);
  });

  it.each([
    ['{"code": ', /not a JSON object.*execute_cell takes: code\?/],
    ['[]', /not a JSON object/],
    ['{"source": "x"}', /Unknown argument: source/],
    ['{"code": "x", "scratch": "maybe"}', /scratch: .*expected boolean/],
    ['{}', /Give either code/]
  ])('tells the model what is wrong with %s', async (args, error) => {
    const { ask, model, kernel } = setUp();
    model.script(call('execute_cell', args), 'Sorry.');
    await ask('Go');
    expect(model.last()).toMatch(error);
    expect(kernel.ran).toEqual([]);
  });

  it('takes slips that have only one reading', async () => {
    const { ask, model, statuses } = setUp({
      cells: [{ id: '123', source: 'x' }]
    });
    model.script(
      all(
        call('execute_cell', { cell_id: 123, after: null, scratch: 'false' }),
        call('read_notebook', { cell_ids: '["123"]' }),
        call('read_notebook', { cell_ids: '123' })
      ),
      'Done.'
    );
    await ask('Go');
    expect(statuses()).toEqual(['ok', 'ok', 'ok']);
  });

  it('answers two calls that came with one id', async () => {
    const { ask, model, kernel } = setUp();
    const calls = ['a', 'b'].map(code => ({
      id: 'x',
      name: 'execute_cell',
      args: { code }
    }));
    model.script({ calls }, 'Done.');
    await ask('Go');
    expect(kernel.ran).toEqual(['a', 'b']);
  });

  it('delivers a message typed during a call once, after its result', async () => {
    const { ask, model, kernel, agent } = setUp();
    kernel.outputsOf = () => {
      void agent.shown.send('Use a log scale');
      expect(agent.shown.inbox.messages).toEqual(['Use a log scale']);
      return [];
    };
    model.script(run('plot()'), 'Done.');
    await ask('Plot');
    const [result, message] = model.requests[1].messages.slice(-2);
    expect([result.role, message.text]).toEqual(['tool', 'Use a log scale']);
    expect(agent.shown.inbox.messages).toEqual([]);
  });

  it('masks known keys in results and in the notebook', async () => {
    const { ask, model, kernel, store } = setUp({
      cells: ['key = "sk-canary"']
    });
    kernel.outputsOf = () => [printed('sk-canary')];
    model.script(run('print(key)'), 'Done.');
    await ask('Go');
    expect(model.last()).toContain('[key]');
    expect(JSON.stringify([model.requests, store.journal])).not.toContain(
      'sk-canary'
    );
  });

  it.each([
    [true, 1, /\[Image 1\]$/],
    [false, 0, /you have not seen/]
  ])('sends plots only with vision (%s)', async (vision, count, text) => {
    const { ask, model, kernel, store } = setUp({ vision });
    kernel.outputsOf = () => [displayed({ 'image/png': 'UE5HIGRhdGE=' })];
    model.script(run('plot()'), 'Done.');
    await ask('Plot');
    expect(model.requests[1].messages.at(-1).images).toHaveLength(count);
    expect(model.last()).toMatch(text);
    expect(JSON.stringify(store.journal)).not.toContain('UE5HIGRhdGE=');
  });

  it('records what it does for the log console', async () => {
    const { ask, model, records } = setUp();
    model.script(run('a'), 'Done.');
    await ask('Go');
    expect(records.join('\n')).toMatch(
      /started on a.ipynb in code[^]*of 128000 tokens. Tools: execute_cell[^]*execute_cell: ok after \d+ ms/
    );
  });
});

describe('a fault', () => {
  it.each([
    ['settings', 'settings'],
    ['no-native-tools', 'use-xml'],
    ['other', 'retry']
  ])('of the kind %s ends the turn with its remedy', async (kind, remedy) => {
    const { ask, model, agent } = setUp();
    model.script(new ModelError(kind, 'The cause.'), 'Hello.');
    expect(await ask('Hi')).toMatchObject({
      status: 'error',
      text: 'The cause.',
      remedy
    });
    expect(await agent.shown.resume()).toMatchObject({ text: 'Hello.' });
    expect(model.requests[1]).toEqual(model.requests[0]);
  });

  it('is what an empty reply is', async () => {
    const { ask, model } = setUp();
    model.script('');
    expect(await ask('Hi')).toMatchObject({
      status: 'error',
      text: 'The model gave an empty reply.'
    });
  });

  it('in storing pauses the agent before it acts, and loses nothing', async () => {
    const { ask, model, store, kernel, agent, reload } = setUp();
    const filling = () => {
      store.failure = new Error('No space left on device');
      return run('a');
    };
    model.script(filling, run('a'), 'Done.');
    expect(await ask('Go')).toMatchObject({
      status: 'error',
      text: 'No space left on device'
    });
    expect(kernel.ran).toEqual([]);

    store.failure = undefined;
    await agent.shown.resume();
    expect(kernel.ran).toEqual(['a']);
    const { root } = await (await reload()).open();
    expect(root.log.state.title).toBe('Go');
    expect(
      root.log.entries.find(entry => entry.type === 'tool-ended').status
    ).toBe('skipped');
  });
});

describe('Stop', () => {
  it('acts on no call of a reply that it cuts off', async () => {
    const { ask, model, notebook, agent, until } = setUp({ cells: ['a'] });
    model.script(
      {
        ...call('delete_cells', { cell_ids: ['c1'] }),
        text: 'I will',
        hold: NEVER
      },
      'Fine.'
    );
    const turn = ask('Go');
    await until(task => task.activity.phase.draft?.text);
    await agent.shown.stop();
    expect(await turn).toMatchObject({ status: 'stopped', partial: 'I will' });
    expect(notebook.sources()).toEqual(['a']);
    expect(await ask('Again')).toMatchObject({ status: 'done' });
  });

  it("interrupts the agent's code, and answers every call", async () => {
    const { ask, model, kernel, agent, statuses } = setUp();
    kernel.outputsOf = () => {
      queueMicrotask(() => void agent.shown.stop());
      return NEVER;
    };
    model.script(all(run('sleep()'), run('b')), 'Fine.');
    expect(await ask('Go')).toMatchObject({ status: 'stopped' });
    expect([kernel.interrupts, kernel.ran]).toEqual([1, ['sleep()']]);
    expect(statuses()).toEqual(['stopped', 'skipped']);
    expect(await ask('Again')).toMatchObject({ status: 'done' });
  });

  it('lets interrupted code end before the next turn runs any', async () => {
    const { ask, model, kernel, agent, statuses } = setUp();
    let end;
    const done = new Promise(resolve => (end = resolve));
    const { runScratch } = kernel;
    kernel.runScratch = () => {
      kernel.runScratch = runScratch;
      queueMicrotask(() => void agent.shown.stop());
      return { done, outputs: () => [], interrupt() {}, onInput() {} };
    };
    const scratch = code => call('execute_cell', { code, scratch: true });
    model.script(scratch('sleep()'), scratch('b'), 'Fine.');
    await ask('Go');
    const again = ask('Again');
    // Everything in memory has had its turn by then.
    setImmediate(() => end({ status: 'error' }));
    await again;
    expect(statuses()).toEqual(['running', 'ok']);
  });

  it('works while the store hangs', async () => {
    const { ask, model, store, kernel, agent } = setUp();
    model.script(() => {
      store.append = () => (void agent.shown.stop(), NEVER);
      return run('a');
    });
    expect(await ask('Go')).toMatchObject({ status: 'stopped' });
    expect(kernel.ran).toEqual([]);
  });

  it.each(['connect', 'loadProject', 'redact', 'open'])(
    'works while %s hangs',
    async step => {
      const { ask, host, agent } = setUp();
      host[step] = () => {
        queueMicrotask(() => void agent.shown.stop());
        return NEVER;
      };
      expect(await ask('Go')).toMatchObject({ status: 'stopped' });
      expect(agent.shown.running).toBe(false);
    }
  );
});

describe('a run that gets nowhere', () => {
  it.each([
    [
      'failing pairs',
      () => all(call('read_notebook'), run('bad')),
      3,
      /3 attempts have failed/
    ],
    ['identical calls', () => run('fine'), 3, /same call 3 times/],
    [
      'a circle',
      step => run(step % 2 ? 'bad' : `fix ${step}`),
      5,
      /3 attempts have failed/
    ],
    ['the step limit', step => run(`step ${step}`), 7, /after 7 steps/]
  ])('pauses at %s, and can go on', async (_, reply, requests, text) => {
    const { ask, model, kernel, agent } = setUp({ settings: { maxSteps: 7 } });
    kernel.outputsOf = code => (code === 'bad' ? [raised('Error', 'bad')] : []);
    model.otherwise = () => reply(model.requests.length);
    expect(await ask('Go')).toEqual({
      status: 'stopped',
      remedy: 'continue',
      text: expect.stringMatching(text)
    });
    expect(model.requests).toHaveLength(requests);
    model.script('Done.');
    expect(await agent.shown.resume()).toMatchObject({ status: 'done' });
  });
});

describe('a slow cell', () => {
  const slow = () => {
    const bench = setUp({ settings: { cellTimeout: 0.001 } });
    let finish;
    const outputs = new Promise(resolve => (finish = resolve));
    bench.kernel.outputsOf = () => outputs;
    return { ...bench, finish };
  };

  it('is waited for without requests', async () => {
    const { ask, model, question, finish, agent } = slow();
    model.script(run('slow()'), 'Done.');
    const turn = ask('Go');
    (await question()).answer('wait');
    await question();
    finish([printed('done')]);
    await turn;
    expect(model.requests).toHaveLength(2);
    expect(model.last()).toMatch(/ran.\ndone/);
    expect(agent.shown.root.activity.question).toBeUndefined();
  });

  it('can be interrupted', async () => {
    const { ask, model, question } = slow();
    model.script(run('slow()'), 'Done.');
    const turn = ask('Go');
    (await question()).answer('interrupt');
    await turn;
    expect(model.last()).toMatch(/the user interrupted it/);
  });

  it('that is left running has nothing queued behind it, and can be collected', async () => {
    const { ask, model, question, finish, kernel, notebook, results } = slow();
    const collect = () => {
      setImmediate(() => finish([printed('done')]));
      return call('execute_cell', { cell_id: notebook.list[0].id });
    };
    model.script(run('slow()'), run('print(1)'), collect, 'Done.');
    const turn = ask('Go');
    (await question()).answer('go-on');
    await turn;
    expect(results().map(result => result.text)).toEqual([
      expect.stringContaining('is still running. If you end'),
      expect.stringContaining('nothing else was run'),
      expect.stringContaining('ran.\ndone')
    ]);
    expect(kernel.ran).toEqual(['slow()']);
  });
});
