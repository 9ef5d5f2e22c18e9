import { setUp } from './bench';
import { call } from './scripted-model';

function setUpWith(modeProfiles) {
  const all = ['hosted', 'local', 'other'].map(id => ({
    id,
    name: id,
    baseUrl: `https://${id}.example/v1`
  }));
  const profiles = { all, defaultId: 'hosted' };
  const bench = setUp({ profiles, settings: { modeProfiles } });
  /** The profiles that one turn connects to, in order. */
  const usedBy = async (message, ...replies) => {
    bench.connected.length = 0;
    bench.model.script(...replies, 'Done.');
    await (await bench.open()).send(message);
    return bench.connected.filter((id, n, ids) => id !== ids[n - 1]);
  };
  const task = async () => (await bench.open()).root;
  return { ...bench, profiles, usedBy, task };
}

const EXPLAIN = { text: 'Explain', mode: { slug: 'explain', readOnly: true } };
const switchTo = mode => call('switch_mode', { mode });

describe('a task keeps its model', () => {
  it('in a cell action, also as its first message', async () => {
    const { usedBy } = setUpWith({ code: 'local' });
    expect(await usedBy(EXPLAIN)).toEqual(['local']);
  });

  it('after a switch of mode, and in a subtask', async () => {
    const { usedBy } = setUpWith({ code: 'local' });
    const subtask = call('new_task', { mode: 'ask', message: 'Look' });
    const done = call('attempt_completion', { result: 'Seen' });
    expect(await usedBy('Go', switchTo('debug'), subtask, done)).toEqual([
      'local'
    ]);
  });

  it('when it began in a mode with a model of its own', async () => {
    const { usedBy, task } = setUpWith({ debug: 'local' });
    (await task()).setMode('debug');
    expect(await usedBy(EXPLAIN)).toEqual(['local']);
    expect(await usedBy('Go', switchTo('code'))).toEqual(['local']);
  });

  it('when the default changes, or another task picks a model for its mode', async () => {
    const { usedBy, profiles, settings } = setUpWith({});
    profiles.defaultId = 'local';
    await usedBy('Go');
    profiles.defaultId = 'hosted';
    settings.modeProfiles.code = 'other';
    expect(await usedBy('More')).toEqual(['local']);
  });

  it('when that has been deleted, rather than taking the default', async () => {
    const { usedBy, profiles } = setUpWith({ code: 'local' });
    await usedBy('Go');
    profiles.all = profiles.all.filter(({ id }) => id !== 'local');
    expect(await usedBy('More')).toEqual(['local']);
  });

  it('from the moment that the user picks it, also on going back', async () => {
    const { usedBy, task, open, model, connected } = setUpWith({});
    await usedBy('Go', switchTo('debug'));
    (await task()).pickProfile('local');
    expect(await usedBy('More', switchTo('code'))).toEqual(['local']);
    model.script('Again.');
    const first = (await task()).log.entries.find(
      ({ type }) => type === 'user'
    );
    await (await open()).rewind(first.index, 'Anew');
    expect(connected.at(-1)).toBe('local');
  });
});

describe('a mode with a model of its own', () => {
  it('has it for a cell action, and gives the task back', async () => {
    const { usedBy } = setUpWith({ explain: 'other' });
    expect(await usedBy(EXPLAIN)).toEqual(['other']);
    expect(await usedBy('Go', switchTo('debug'))).toEqual(['hosted']);
  });

  it('is named on the card of a switch, with where the conversation goes', async () => {
    const { usedBy, task } = setUpWith({ code: 'local', debug: 'other' });
    expect(await usedBy('Go', switchTo('analysis'), switchTo('debug'))).toEqual(
      ['local', 'other']
    );
    const titles = (await task()).log.entries
      .filter(({ type }) => type === 'tool-started')
      .map(({ title }) => title);
    expect(titles).toEqual([
      expect.not.stringContaining('goes to'),
      'Switch to Debug (the conversation goes to other at other.example)'
    ]);
  });

  it('has none once that profile is deleted', async () => {
    const { usedBy } = setUpWith({ code: 'local', debug: 'gone' });
    expect(await usedBy('Go', switchTo('debug'))).toEqual(['local']);
  });
});

test('a model that is picked between turns is stored without delay', async () => {
  const { store, task, usedBy } = setUpWith({});
  await usedBy('Go');
  const root = await task();
  jest.useFakeTimers();
  root.pickProfile('local');
  await jest.advanceTimersByTimeAsync(0).finally(() => jest.useRealTimers());
  expect((await store.read(root.log.id)).at(-1)).toContain('"local"');
});
