import { consenting, setUpUndo } from '../../undo/__tests__/support';
import { MemoryStore } from '../../task/__tests__/memory-store';
import { all, call } from './scripted-model';

const run = code => call('execute_cell', { code });

/** Two turns. The second has an edit, a run, a call that fails and one that is skipped. */
async function recorded() {
  const bench = await setUpUndo({ cells: ['a = 1'] });
  await bench.turn(run('first = 1'));
  bench.conversation.root.log.add({ type: 'allowed', effects: ['execute'] });
  await bench.turn(
    call('edit_cell', { cell_id: 'c1', replace: 'a = 2' }),
    all(run('b = 2'), call('edit_cell', { cell_id: 'no' }), run('never = 1'))
  );
  return bench;
}

async function damaged(position, spoil, { summary = true } = {}) {
  const before = await recorded();
  const { id } = before.conversation.root;
  const lines = before.store.logs.get(id);
  const store = Object.assign(new MemoryStore(), {
    blobs: before.store.blobs,
    summaries: summary ? before.store.summaries : new Map()
  });
  store.logs.set(id, lines.with(position, spoil(lines[position])));
  const after = await setUpUndo({ store, workspace: before.workspace });
  return { ...after, id, stored: store.logs.get(id) };
}

/** The lines are shared out among several tests, so that each is short. */
const STRIDES = [0, 1, 2, 3, 4, 5];

const halved = line => line.slice(0, line.length / 2);

it.each(STRIDES)(
  'a task opens, is listed and goes on, whichever line is damaged (%i)',
  async first => {
    const { length } = (await recorded()).conversation.root.log;
    for (let position = first; position < length; position += STRIDES.length) {
      const after = await damaged(position, halved);
      const { agent, conversation, id, kernel, store, stored } = after;
      expect(conversation.fault).toContain(`Line ${position + 1} of`);
      expect(await agent.history()).toMatchObject([
        { id, notebook: 'a.ipynb' }
      ]);
      await after.turn();
      expect(kernel.ran).toEqual(['first = 1', 'b = 2']);
      expect(store.logs.get(id).slice(0, length)).toEqual(stored);
    }
  }
);

it.each([
  ['blank', () => ''],
  ['zeros', line => '\0'.repeat(line.length)],
  ['other JSON', () => '[1]'],
  ['a field of the wrong type', line => line.replace('"a.ipynb"', '7')],
  ['a garbled type', line => line.replace('started', 'st\ufffdrted')]
])(
  'a first line that is %s is made up for, even without a summary',
  async (_, spoil) => {
    const { conversation, id } = await damaged(0, spoil, { summary: false });
    expect(conversation.root.id).toBe(id);
    expect(conversation.root.log.state).toMatchObject({
      notebook: 'a.ipynb',
      mode: 'ask'
    });
  }
);

it('a damaged line ends the grants before it, since it may have revoked them', async () => {
  const { length } = (await recorded()).conversation.root.log;
  expect((await damaged(1, halved)).conversation.grants).toHaveLength(1);
  expect((await damaged(length - 1, halved)).conversation.grants).toEqual([]);
});

it.each(STRIDES)(
  'undo takes back the last turn and no more, or says that it cannot (%i)',
  async first => {
    const { length } = (await recorded()).conversation.root.log;
    for (let position = first; position < length; position += STRIDES.length) {
      const { undo, notebook } = await damaged(position, halved);
      const user = consenting();
      await undo.lastTurn(user);
      const whole = notebook.sources().join() === 'a = 1,first = 1';
      expect(notebook.sources()).toContain('first = 1');
      expect(whole || /damaged/.test(JSON.stringify(user.warnings))).toBe(true);
    }
  }
);
