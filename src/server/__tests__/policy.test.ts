import { ServerConnection } from '@jupyterlab/services';
import { NO_POLICY } from '../../agent/policy';
import { Companion } from '../companion';
import { ServerPolicy } from '../policy';

test('nothing goes on until the policy is read, and then an outage does not lift it', async () => {
  const strict = { ...NO_POLICY, alwaysAsk: ['execute'] };
  const down = () => Response.json({ message: 'Down.' }, { status: 503 });
  const answers = [down(), Response.json(strict), down()];
  const policy = new ServerPolicy(
    new Companion(
      ServerConnection.makeSettings({
        baseUrl: 'http://127.0.0.1/',
        fetch: async () => answers.shift()
      })
    )
  );
  await expect(policy.refresh()).rejects.toThrow('Down.');
  await policy.refresh();
  await policy.refresh();
  expect(policy.value).toEqual(strict);
});
