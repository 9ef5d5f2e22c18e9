import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { Page } from '@playwright/test';
import { PYTHON } from './server';
import { Sidecell } from './sidecell';

interface Verdict {
  ok: boolean;
  cells: { id: string; status: string }[];
}

export function verify(sidecell: Sidecell, path?: string): Promise<Verdict> {
  return sidecell.command<Verdict>('sidecell:verify', { path });
}

export function statuses({ cells }: Verdict): string[] {
  return cells.map(({ status }) => status);
}

/** Agrees whenever Verify asks first, as it does for a remote kernel or without a recent Landlock. */
export async function allowUnconfined(page: Page): Promise<void> {
  await page.evaluate(() =>
    new MutationObserver(() => {
      const dialog = document.querySelector('.jp-Dialog');
      if (dialog?.textContent?.includes('cannot fully confine')) {
        dialog.querySelector<HTMLElement>('.jp-mod-accept')?.click();
      }
    }).observe(document.body, { childList: true, subtree: true })
  );
}

/** Where this machine can confine a kernel, that question would be a fault. */
export async function allowWhereUnconfinable(page: Page): Promise<void> {
  const code =
    'from kernel.verify.landlock import restrict; print(restrict([], True, []))';
  const cwd = resolve(__dirname, '../..');
  if (!execFileSync(PYTHON, ['-c', code], { cwd }).includes('True')) {
    await allowUnconfined(page);
  }
}
