import { setUp } from '../../agent/__tests__/bench';
import { call } from '../../agent/__tests__/scripted-model';
import { hasOpenQuestion } from '../mcp/open-question';

/** A driver that approves everything, after one that has left a call to the user. */
async function afterQuestion() {
  const first = setUp({ settings: { autoApprove: [] } });
  first.model.script(call('execute_cell', { code: 'train()' }));
  void first.ask('Go');
  await first.question();
  return first.reload({ settings: {} });
}

it('asks an open question again, whatever the next driver approves', async () => {
  const next = await afterQuestion();
  next.model.script('Done.');
  const conversation = await next.open();
  const { question } = conversation.root.activity;
  expect(question).toMatchObject({ kind: 'approval', effects: [] });
  expect(next.kernel.ran).toEqual([]);
  question.answer({ choice: 'approve' });
  expect((await conversation.resume()).text).toBe('Done.');
  expect(next.kernel.ran).toEqual(['train()']);
});

it('finds an open question without taking the lease', async () => {
  const { host, open, workspace } = await afterQuestion();
  expect(await hasOpenQuestion(host, workspace.path)).toBe(true);
  expect(await hasOpenQuestion(host, 'other.ipynb')).toBe(false);
  expect(host.leases.notebooks).toEqual([]);
  await (await open()).stop();
  expect(await hasOpenQuestion(host, workspace.path)).toBe(false);
});
