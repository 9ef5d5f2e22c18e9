import { setUp } from './bench';
import { call } from './scripted-model';

const costing = (cost, reply) => ({
  ...reply,
  usage: { input: 100, output: 10, cost }
});
const run = code => call('execute_cell', { code });

it('pauses a task at the spending limit, subtasks included, and allows as much again', async () => {
  const bench = setUp({ settings: { spendingLimit: 1 } });
  bench.model.script(
    costing(0.5, call('new_task', { mode: 'code', message: 'Work' })),
    costing(0.75, run('a'))
  );
  expect(await bench.ask('Go')).toMatchObject({
    status: 'stopped',
    remedy: 'continue',
    text: expect.stringMatching(/spending limit.*1.25/)
  });

  const { model, open } = await bench.reload();
  const conversation = await open();
  model.script(
    costing(0.5, run('b')),
    costing(0.5, call('attempt_completion', { result: 'Worked.' }))
  );
  expect(await conversation.resume()).toMatchObject({ spent: 2.25 });
  model.script(costing(3, { text: 'Done.' }));
  expect(await conversation.resume()).toMatchObject({ status: 'done' });
});

it('marks a cost that leaves out a model with no price', async () => {
  const { ask, model, agent } = setUp();
  model.script(
    costing(undefined, { text: 'Hi.' }),
    costing(0.5, { text: 'Hi.' })
  );
  await ask('One');
  expect(agent.shown.root.usage).toEqual({ input: 100, output: 10 });
  await ask('Two');
  expect(agent.shown.root.usage).toMatchObject({
    cost: 0.5,
    partlyPriced: true
  });
});
