import { setUpUndo, unasked } from '../../undo/__tests__/support';
import { call } from './scripted-model';

const run = code => call('execute_cell', { code });

/** All that the panel derives from a conversation's logs. */
function viewsOf({ root, undo: { timeline } }) {
  const entries = root.tree.flatMap(task => task.log.everything);
  const ends = entries.filter(entry => entry.type === 'tool-ended');
  return {
    logs: root.tree.map(({ log: { state, seen, rows, summary } }) => ({
      state,
      seen,
      rows,
      summary
    })),
    lastTurn: timeline.lastTurn.map(({ id, changes, runs }) => ({
      id,
      changes,
      runs
    })),
    lastUndo: timeline.lastUndo?.step.id,
    undone: ends.map(end => timeline.isUndone(end)),
    after: ends.map(end => timeline.after(end).map(step => step.id))
  };
}

async function watched() {
  const bench = await setUpUndo();
  bench.conversation.subscribe(() => viewsOf(bench.conversation));
  return bench;
}

describe('a step', () => {
  it('does not read the details of earlier steps again', async () => {
    const bench = await watched();
    await bench.turn(run('a = 1'));
    const read = [];
    for (const entry of bench.conversation.root.log.entries) {
      for (const key of ['changes', 'marks', 'usage', 'order', 'info']) {
        const value = entry[key];
        const get = () => (read.push(`${entry.type}.${key}`), value);
        Object.defineProperty(entry, key, { get, enumerable: false });
      }
    }
    await bench.turn(run('a = 2'), run('a = 3'));
    expect(read).toEqual([]);
  });

  it('that runs a cell costs at most two more requests to the kernel and one write', async () => {
    const bench = await setUpUndo();
    await bench.turn(run('a = 1'));
    const requests = jest.spyOn(bench.kernel, 'call');
    const writes = jest.spyOn(bench.store, 'append');
    let cost;
    // Otherwise a slow machine would add writes in the background.
    jest.useFakeTimers();
    bench.model.script(
      () => (jest.clearAllMocks(), run('a = 2')),
      () => (
        (cost = [requests, writes].map(it => it.mock.calls.length)),
        'Done.'
      )
    );
    await bench.ask('Go on.').finally(() => jest.useRealTimers());
    expect(cost[0]).toBeLessThanOrEqual(2);
    expect(cost[1]).toBeLessThanOrEqual(1);
    expect(bench.model.last()).toContain('a: 2');
  });

  describe('that runs one cell', () => {
    /** How often the kernel is asked to watch, in three steps and then after a restart. */
    async function timesAsked({ history }) {
      const bench = await setUpUndo();
      const { helpers } = bench.kernel;
      const end = helpers['undo.end'];
      helpers['undo.end'] = args => ({ ...end(args), history });
      const begin = jest.spyOn(helpers, 'undo.begin');
      await bench.turn(run('a = 1'), run('a = 2'));
      bench.kernel.activity++;
      await bench.turn(run('b = 1'));
      const inTurn = begin.mock.calls.length;
      bench.kernel.activity++;
      bench.kernel.process = 'restarted';
      await bench.turn(run('a = 3'));
      return [inTurn, begin.mock.calls.length - inTurn];
    }

    it("begins with the cell's own request, once that has worked in this process", async () => {
      expect(await timesAsked({ history: 'one' })).toEqual([1, 1]);
    });

    it('begins with a request of its own where metadata does not arrive', async () => {
      expect(await timesAsked({ history: null })).toEqual([3, 1]);
    });

    it('asks again once a step has gone unrecorded', async () => {
      const bench = await setUpUndo();
      const { helpers } = bench.kernel;
      const end = helpers['undo.end'];
      const endings = [{ history: 'one' }, { recorded: false }];
      helpers['undo.end'] = args => ({ ...end(args), ...endings.shift() });
      const begin = jest.spyOn(helpers, 'undo.begin');
      await bench.turn(run('a = 1'), run('a = 2'), run('a = 3'));
      expect(begin.mock.calls.map(([{ cells }]) => cells)).toEqual([
        ['a = 1'],
        ['a = 3']
      ]);
    });
  });

  it('is stored before its code runs', async () => {
    const bench = await setUpUndo();
    const writes = jest.spyOn(bench.store, 'append');
    const { outputsOf } = bench.kernel;
    let stored;
    bench.kernel.outputsOf = code => {
      stored = JSON.stringify(writes.mock.calls);
      return outputsOf(code);
    };
    await bench.turn(run('a = 1'));
    expect(stored).toContain('tool-started');
  });
});

test('what grows with the logs is what a new page makes of them', async () => {
  const bench = await watched();
  const { conversation, undo } = bench;
  const compare = async () => {
    const fresh = await (await bench.reload()).open();
    expect(viewsOf(conversation)).toEqual(viewsOf(fresh));
  };
  await bench.turn(run('a = 1'), run('b = 1'));
  // A subtask that answers twice without a result is left unfinished.
  bench.model.script(
    call('new_task', { mode: 'code', message: 'Help.' }),
    ...[run('a = 2'), 'Well?', 'Well?']
  );
  await bench.ask('Delegate.');
  await compare();
  await undo.lastTurn(unasked);
  await compare();
  await undo.redo(unasked);
  await bench.turn(
    run('a = 3'),
    call('attempt_completion', { result: 'Helped.' }),
    run('a = 4')
  );
  await compare();
  bench.model.script(run('c = 1'), 'Done.');
  await conversation.rewind(bench.entries('user')[1].index, 'Alone.');
  await undo.lastTurn(unasked);
  await compare();
});
