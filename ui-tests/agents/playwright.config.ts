import { defineConfig } from '@playwright/test';
import main from '../playwright.config';

export default defineConfig({
  ...main,
  testMatch: '*.real.ts',
  outputDir: '../../.cache/playwright-agents',
  workers: 1,
  timeout: 600_000,
  expect: { timeout: 60_000 }
});
