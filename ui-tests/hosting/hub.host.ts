import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Page } from '@playwright/test';
import { Chat } from '../harness/chat';
import { notebookOf } from '../harness/notebook';
import { expect, NOTEBOOK, test, visit } from './fixtures';
import { Site, startHub } from './hosts';
import { connect, signIn } from './hub';
import { callMcp, takeJourney } from './journey';

const ADA = { name: 'a@example.org', key: 'first-canary-123' };
const BOB = { name: 'bob', key: 'second-canary-456' };

function filesHolding(text: string, folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
    name =>
      statSync(join(folder, name), { throwIfNoEntry: false })?.isFile() &&
      readFileSync(join(folder, name), 'utf8').includes(text)
  );
}

/** A request with the page's own credentials, as Sidecell makes them. */
function request(page: Page, url: string) {
  return page.evaluate(async url => {
    const { token } = window.jupyterapp.serviceManager.serverSettings;
    const headers = { Authorization: `token ${token}` };
    const response = await fetch(url, { headers });
    return { status: response.status, body: await response.text() };
  }, url);
}

test("two users of a hub work apart, and neither gets the other's keys or tasks", async ({
  browser,
  machine,
  model,
  page
}) => {
  const hub = await startHub(machine);
  const [ada, bob] = [ADA, BOB].map(
    ({ name }) => new Site(machine.folder(`hub/${name}`), `${hub}/user/${name}`)
  );
  [ada, bob].forEach(site => site.write(NOTEBOOK, notebookOf([''])));

  await signIn(page, hub, ADA.name);
  await connect(await Chat.open(await visit(page, ada)), model.url, ADA.key);
  const sidecell = await takeJourney(page, ada, model);
  await callMcp(await Chat.open(sidecell), ada, model);
  expect(new Set(model.requests.map(it => it.key))).toEqual(new Set([ADA.key]));

  await test.step('settings are stored for the user', async () => {
    await sidecell.set({ maxSteps: 17 });
    expect(filesHolding('maxSteps', ada.root)).toHaveLength(1);
  });

  const other = await browser.newPage();
  await test.step('the second user starts with no profile and no task', async () => {
    await signIn(other, hub, BOB.name);
    const chat = await Chat.open(await visit(other, bob));
    await connect(chat, model.url, BOB.key);
    model.script({ text: 'Hello, Bob.' });
    await chat.say('a question of my own');
    await chat.endsWith('Hello, Bob.');
    expect(model.requests.at(-1)?.key).toBe(BOB.key);
    expect(model.requests.at(-1)?.text).not.toContain('revenue');
    const own = await request(other, `${bob.url}/sidecell/tasks`);
    expect(JSON.parse(own.body)).toHaveLength(1);
  });

  await test.step("one user's credentials do not open the other's routes", async () => {
    const listed = await request(page, `${ada.url}/sidecell/tasks`);
    const [{ id }] = JSON.parse(listed.body);
    for (const route of ['tasks', `tasks/${id}`, 'models/profiles']) {
      const url = `${ada.url}/sidecell/${route}`;
      expect((await request(page, url)).status).toBe(200);
      expect((await request(other, url)).status).toBe(403);
    }
    const borrowed = await request(other, `${bob.url}/sidecell/tasks/${id}`);
    expect(borrowed.body).not.toContain('revenue');
  });

  await test.step("each key and task is only in its owner's home, and private there", async () => {
    const top = machine.folder('hub');
    for (const [{ name, key }, said] of [
      [ADA, 'plot revenue by month'],
      [BOB, 'a question of my own']
    ] as const) {
      for (const files of [filesHolding(key, top), filesHolding(said, top)]) {
        expect(files).not.toEqual([]);
        for (const file of files) {
          expect(file).toContain(`${name}/.local/share/jupyter/sidecell/`);
          expect(statSync(join(top, file)).mode & 0o077).toBe(0);
        }
      }
      expect(machine.log).not.toContain(key);
    }
  });
  await other.close();
});
