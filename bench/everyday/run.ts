import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from '../../ui-tests/fixtures';
import { Chat } from '../../ui-tests/harness/chat';
import { logsOf } from '../eval/agent';
import { modelVariables } from '../eval/profile';
import { close, Desk } from './desk';
import { faultOf } from './judge';
import { Task, TASKS } from './tasks';

const OUT = join(__dirname, '../../.cache/everyday');
const TARGET = 9;

test.use({ setup: { env: modelVariables(undefined) } });

for (const [kind, tasks] of Object.entries(TASKS)) {
  test(kind, async ({ page, server, sidecell }) => {
    let successes = 0;
    for (const [index, task] of tasks.entries()) {
      const notebook = `${kind}-${index + 1}.ipynb`;
      const fault = await attempt(task, { page, server, sidecell, notebook });
      console.log(`${notebook}: ${fault ?? 'Right.'}`);
      successes += Number(!fault);
    }
    console.log(`${kind}: ${successes} of ${tasks.length}`);
    expect(successes).toBeGreaterThanOrEqual(TARGET);
  });
}

/** Types the message in the sidebar under the default settings, and approves whatever is proposed. */
async function attempt(task: Task, desk: Desk): Promise<string | undefined> {
  const { server, sidecell, notebook } = desk;
  Object.entries(task.files).forEach(file => server.write(...file));
  await sidecell.openNotebook(task.cells, { path: notebook });
  await sidecell.runAll();
  const chat = await Chat.open(sidecell);
  const switching = chat.button(`Switch to ${notebook}`);
  await expect(chat.panel).toContainText(notebook);
  if (await switching.isVisible()) {
    await switching.click();
    await expect(switching).toBeHidden();
  }
  await chat.say(task.message);
  const log = () => [...logsOf(desk).values()].flat();
  let end;
  while (!(end = log().find(entry => entry.type === 'turn-ended'))) {
    if (await chat.button('Approve').isVisible()) {
      await chat.button('Approve').click();
    }
    await setTimeout(1000);
  }
  await sidecell.save(notebook);
  const fault =
    end.status === 'done' ? faultOf(task, end.text, desk) : end.text;
  const lines = log().map(entry => `${JSON.stringify(entry)}\n`);
  mkdirSync(OUT, { recursive: true });
  writeFileSync(join(OUT, notebook.replace('ipynb', 'jsonl')), lines.join(''));
  writeFileSync(join(OUT, notebook), await close(desk));
  return fault;
}
