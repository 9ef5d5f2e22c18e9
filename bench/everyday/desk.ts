import type { Page } from '@playwright/test';
import type { Sidecell } from '../../ui-tests/harness/sidecell';
import { clear } from '../eval/notebook';
import { Desk as Place } from '../eval/trial';

/** Where a task is worked on, with the page that shows it. */
export interface Desk extends Place {
  page: Page;
  sidecell: Sidecell;
}

/** Ends the kernel and removes the files. Resolves with the notebook as it was saved. */
export async function close(desk: Desk): Promise<string> {
  const { sidecell, notebook } = desk;
  await sidecell.save(notebook);
  const panel = await sidecell.notebook(notebook);
  await panel.evaluate(async panel => {
    await panel.sessionContext.shutdown();
    panel.dispose();
  });
  return clear(desk);
}
