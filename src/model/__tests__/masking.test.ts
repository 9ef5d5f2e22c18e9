import {
  answering,
  ask,
  assistant,
  call,
  connectTo,
  requestOf,
  result,
  user
} from './support';

it('masks secrets in the prompt, the messages and the results of any request', async () => {
  const secret = 'password = "hunter4711"';
  const messages = [
    user(secret),
    assistant('', [call('a')]),
    result('a', secret)
  ];
  const endpoint = answering(() => []);
  await ask(connectTo(endpoint), { ...requestOf(...messages), system: secret });
  const sent = JSON.stringify(endpoint.bodies[0]);
  expect(sent.match(/\[secret \w+\]/g)).toHaveLength(3);
  expect(sent).not.toContain('4711');
});
