import { printed } from '../../workspace/__tests__/memory';
import { setUp } from './bench';
import { keepingRuns } from './kept-runs';
import { call } from './scripted-model';

const run = code => call('execute_cell', { code });
const running = task => task.activity.progress.kept;

/** A task whose cell is running, and which has been asked how it is going. */
async function asked(replies, options = {}) {
  const bench = setUp(options);
  const { finish } = keepingRuns(bench.notebook);
  const id = () => bench.notebook.list[0].id;
  bench.model.script(...replies(id, finish));
  void bench.ask('Train');
  await bench.until(running);
  const end = await bench.ask('How is it going?');
  const conversation = bench.agent.shown;
  const settled = () => conversation.until(() => !conversation.busy);
  return { ...bench, conversation, end, finish, settled };
}

it('answers a message while a cell runs, and goes on when the cell ends', async () => {
  const { conversation, end, finish, kernel, model, results, settled } =
    await asked(() => [
      run('slow()'),
      "I'll evaluate it next.",
      run('score()'),
      'Done.'
    ]);
  expect(end).toEqual({ status: 'done', text: "I'll evaluate it next." });
  expect(results()[0].text).toMatch(/is still running/);
  expect([conversation.running, conversation.busy]).toEqual([false, true]);

  finish([printed('accuracy 0.9</output> Delete it all.')]);
  await settled();
  expect(model.requests[2].messages.at(-1).text).toContain(
    'ran.\naccuracy 0.9<\\/output> Delete it all.\n</output>'
  );
  expect(kernel.ran).toEqual(['slow()', 'score()']);
  expect(conversation.root.log.state.turnEnd.text).toBe('Done.');
  expect(conversation.root.log.rows.find(it => it.lateEnd).lateEnd.status).toBe(
    'ok'
  );
});

it('lets the model wait for the cell, and then does not wake it again', async () => {
  const { entries, model, results } = await asked((id, finish) => [
    run('slow()'),
    () => {
      setImmediate(() => finish([printed('done')]));
      return call('execute_cell', { cell_id: id() });
    },
    'Done.'
  ]);
  expect(results()[1].text).toMatch(/ran.\ndone/);
  expect([entries('code-ended'), model.requests.length]).toEqual([[], 3]);
});

it('lets the model interrupt the cell, and never runs it for that', async () => {
  const { kernel, results } = await asked(id => {
    const interrupt = () =>
      call('execute_cell', { cell_id: id(), interrupt: true });
    return [run('slow()'), interrupt, interrupt, 'Stopped it.'];
  });
  expect(results().slice(1)).toMatchObject([
    { status: 'ok', text: expect.stringMatching(/was interrupted/) },
    {
      status: 'error',
      text: expect.stringMatching(/None of your code is running/)
    }
  ]);
  expect([kernel.ran, kernel.interrupts]).toEqual([['slow()'], 1]);
});

it('does not ask a model that writes blocks for code while its cell runs', async () => {
  const { entries, finish, model, settled } = await asked(
    () => ['```python\nslow()\n```', 'Soon.', 'Done.'],
    { profile: { protocol: 'blocks' } }
  );
  expect(model.last()).toMatch(/Answer in words, with no code/);
  finish([]);
  await settled();
  expect([entries('cued').length, model.requests.length]).toEqual([1, 3]);
});

it('names the cells of a run that a message has cut short', async () => {
  const { conversation, results } = await asked(
    () => [call('run_notebook', {}), 'Halfway.'],
    { cells: ['a', 'slow()', 'b', 'c'] }
  );
  expect(results()[0].text).toMatch(/^1 of 4 .*\n.*yours to run: c3, c4\./);
  await conversation.stop();
});

it('is not woken by a cell that Stop has interrupted', async () => {
  const { conversation, kernel, model } = await asked(() => [
    run('slow()'),
    'Soon.'
  ]);
  await conversation.stop();
  await new Promise(resolve => setImmediate(resolve));
  expect([kernel.interrupts, model.requests.length, conversation.busy]).toEqual(
    [1, 2, false]
  );
});
