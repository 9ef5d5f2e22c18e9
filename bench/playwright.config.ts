import { defineConfig } from '@playwright/test';

export default defineConfig({
  testMatch: 'measure.ts',
  outputDir: '../.cache/bench',
  reporter: './harness/table.ts',
  workers: 1,
  timeout: 1_200_000,
  use: { launchOptions: { executablePath: process.env.SIDECELL_BROWSER } }
});
