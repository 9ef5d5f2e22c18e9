/** The benchmark's entry point. Playwright runs each measure, and `harness/table.ts` prints the rows. */
import { test as base } from '@playwright/test';
import { Lab } from './harness/lab';
import { commandRun, commandVerify } from './measures/command';
import { context } from './measures/context';
import { FEATURES } from './measures/features';
import { largeOutput } from './measures/large-output';
import { longTask } from './measures/long-task';
import { mcp } from './measures/mcp';
import { prefix } from './measures/prefix';
import { prompt } from './measures/prompt';
import { startUp } from './measures/start-up';
import { distantStep, step } from './measures/step';
import { streaming } from './measures/streaming';
import { taskList } from './measures/task-list';
import { tasks } from './measures/tasks';
import { unused } from './measures/unused';

const MEASURES = {
  prompt,
  tasks,
  step,
  tls: distantStep,
  unused,
  streaming,
  'start-up': startUp,
  context,
  'large-output': largeOutput,
  prefix,
  'task-list': taskList,
  'long-task': longTask,
  ...FEATURES,
  run: commandRun,
  verify: commandVerify,
  mcp
};

const test = base.extend<object, { lab: Lab }>({
  lab: [
    async ({ browser }, use) => {
      const lab = await Lab.start(browser);
      await use(lab);
      await lab.stop();
    },
    { scope: 'worker', timeout: 120_000 }
  ]
});

const wanted = process.env.BENCH_MEASURES?.match(/\S+/g);
const unknown = wanted?.find(name => !(name in MEASURES));
if (unknown) {
  const names = Object.keys(MEASURES).join(', ');
  throw new Error(`There is no measure "${unknown}". There are: ${names}.`);
}

for (const [name, measure] of Object.entries(MEASURES)) {
  if (wanted?.includes(name) ?? true) {
    test(name, async ({ lab }, info) => {
      await info.attach('rows', { body: JSON.stringify(await measure(lab)) });
    });
  }
}
