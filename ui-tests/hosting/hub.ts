import { Page } from '@playwright/test';
import { Chat } from '../harness/chat';
import { MOCK_MODEL } from '../mock';
import { expect } from './fixtures';

export async function signIn(
  page: Page,
  hub: string,
  name: string
): Promise<void> {
  await page.goto(`${hub}/hub/login`);
  await page.getByLabel('Username').fill(name);
  await page.getByLabel('Password:').fill('any');
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.waitForURL(/\/user\/.*\/lab/, { timeout: 240_000 });
}

/** Fills in the form that a user without a profile is shown. */
export async function connect({ panel }: Chat, url: string, key: string) {
  await panel.getByLabel('URL').fill(url);
  await panel.getByLabel('API key', { exact: true }).fill(key);
  await panel.getByRole('textbox', { name: 'Model' }).fill(MOCK_MODEL);
  await panel.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(panel.getByRole('textbox', { name: 'Message' })).toBeVisible();
}
