import { defineConfig } from '@playwright/test';
import main from '../playwright.config';

export default defineConfig({
  testMatch: '*.host.ts',
  outputDir: '../../.cache/playwright-hosting',
  reporter: 'list',
  reportSlowTests: null,
  workers: 1,
  timeout: 600_000,
  expect: { timeout: 60_000 },
  use: { ...main.use, actionTimeout: 60_000 }
});
