import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { sidecell } from '../harness/contenders';
import { Lab } from '../harness/lab';
import { atMost, median, ms, repeat, Row } from '../harness/row';

const TASKS = 1000;
const RUNS = 3;
const TITLE = 'One of many tasks';

export async function taskList(lab: Lab): Promise<Row[]> {
  const times = await lab.visit(sidecell, async visit => {
    await visit.open(['']);
    await visit.command('sidecell:open');
    lab.model.script([{ text: 'Done.' }]);
    await visit.command('sidecell:ask', { prompt: TITLE });
    multiplyTask(lab.server.dataDir, TASKS);
    await visit.newChat();
    const toggle = visit.page.getByRole('button', { name: 'History' });
    return repeat(RUNS, async () => {
      await visit.settle();
      const start = Date.now();
      const shown = await visit.timeUntil('.jp-sidecell-history', TITLE, () =>
        toggle.dispatchEvent('click')
      );
      await visit.page.getByRole('button', { name: 'Show more' }).waitFor();
      await toggle.click();
      return shown - start;
    });
  });
  return [
    { measure: 'Listing 1,000 tasks', ...atMost(1000, median(times), ms) }
  ];
}

/** Copies the one stored task under new ids. */
export function multiplyTask(dataDir: string, tasks: number): void {
  const files = readdirSync(dataDir, { recursive: true, encoding: 'utf8' });
  const log = files.find(file => basename(file) === 'log.jsonl') ?? '';
  const original = dirname(join(dataDir, log));
  const id = basename(original);
  for (let copy = 1; copy < tasks; copy++) {
    const newId = String(copy).padStart(id.length, '0');
    const folder = join(dirname(original), newId);
    mkdirSync(folder);
    for (const name of ['log.jsonl', 'summary.json']) {
      const text = readFileSync(join(original, name), 'utf8');
      writeFileSync(join(folder, name), text.replaceAll(id, newId));
    }
  }
}
