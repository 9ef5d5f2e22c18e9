import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { call, DONE, results } from '../harness/script';
import { MOCK_MODEL } from '../mock';
import { expect, NOTEBOOK, test } from './fixtures';
import { Site, startGateway, startHub } from './hosts';
import { program } from './machine';

const RUN = ['run', NOTEBOOK, 'Go', '--approve', 'edit,execute', '--json'];
const WHERE = call('execute_cell', { code: 'import os; print(os.getcwd())' });

/** The installed command. Its `PATH` is empty, so it uses the Node of the extra. */
async function sidecell(home: string, args: string[], env: object) {
  const child = spawn(program('newest', 'sidecell'), args, {
    cwd: home,
    env: { HOME: home, PATH: '', ...env }
  });
  const [[status], stdout, stderr] = await Promise.all([
    once(child, 'exit'),
    text(child.stdout),
    text(child.stderr)
  ]);
  expect(status, stdout + stderr).toBe(0);
  return JSON.parse(stdout);
}

test('the command works on a hub from another folder', async ({
  machine,
  model
}) => {
  const token = randomUUID();
  const hub = await startHub(machine, token);
  const ada = new Site(
    machine.folder('hub/ada'),
    `${hub}/user/ada`,
    'lab',
    token
  );
  ada.write('.jupyter/jupyter_server_config.json', {
    SidecellPolicy: {
      profiles: { campus: { baseUrl: model.url, model: MOCK_MODEL } }
    }
  });
  ada.configure('jupyterlab-sidecell/plugin', {
    customInstructions: 'Be kind.'
  });
  const headers = { Authorization: `token ${token}` };
  const user = `${hub}/hub/api/users/ada`;
  await fetch(`${user}/server`, { method: 'POST', headers });
  await expect
    .poll(async () => (await (await fetch(user, { headers })).json()).server, {
      timeout: 240_000
    })
    .toBeTruthy();

  model.script(WHERE, DONE);
  const there = (...args: string[]) =>
    sidecell(machine.folder('laptop'), [...args, '--server', ada.url], {
      JUPYTER_TOKEN: token
    });
  expect(await there(...RUN)).toMatchObject({ status: 'done' });
  expect(model.requests[0].text).toContain('Be kind.');
  expect(results(model, 1)[0]).toContain(ada.root);
  expect(await there('verify', NOTEBOOK, '--yes', '--json')).toMatchObject([
    { ok: true }
  ]);
  expect(await (await ada.fetch('api/kernels')).json()).toEqual([]);
});

test("the command's private server uses a gateway's kernels", async ({
  machine,
  model
}) => {
  const gateway = await startGateway(machine);
  const here = (...args: string[]) =>
    sidecell(machine.folder('home'), args, {
      JUPYTER_GATEWAY_URL: gateway,
      SIDECELL_BASE_URL: model.url,
      SIDECELL_MODEL: MOCK_MODEL
    });
  model.script(WHERE, DONE);
  expect(await here(...RUN)).toMatchObject({ status: 'done' });
  expect(results(model, 1)[0]).toContain(machine.folder('gateway'));
  expect(await here('verify', NOTEBOOK, '--yes', '--json')).toMatchObject([
    { ok: true }
  ]);
  expect(await (await fetch(`${gateway}/api/kernels`)).json()).toEqual([]);
});
