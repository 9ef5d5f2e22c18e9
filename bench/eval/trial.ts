import { setTimeout } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import type { JupyterServer } from '../../ui-tests/harness/server';
import type { Sidecell } from '../../ui-tests/harness/sidecell';
import type { Attempt } from './results';

/** Where a question is worked on. */
export interface Desk {
  page: Page;
  server: JupyterServer;
  sidecell: Sidecell;
  notebook: string;
}

/** One question for one arm, in an empty notebook that is open and has a kernel. */
export interface Trial extends Desk {
  message: string;
  steps: number;
  /** Aborts when the question's time is up. */
  signal: AbortSignal;
}

export interface Outcome {
  attempt: Attempt;
  transcript: readonly object[];
}

export const OUT_OF_TIME = 'Out of time.';

const LOOK_EVERY_MS = 500;

/** Calls `look` now and then, until `work` has ended or the signal aborts. */
export async function whileWaiting(
  work: Promise<object>,
  signal: AbortSignal,
  look: () => Promise<void>
): Promise<void> {
  while (
    !(await Promise.race([work, setTimeout(LOOK_EVERY_MS)])) &&
    !signal.aborted
  ) {
    await look();
  }
}
