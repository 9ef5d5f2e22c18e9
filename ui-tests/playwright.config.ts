import { defineConfig } from '@playwright/test';

export default defineConfig({
  // The tests in hosting/ have a configuration of their own.
  testMatch: '**/ui-tests/*.spec.ts',
  outputDir: '../.cache/playwright',
  reporter: 'list',
  reportSlowTests: null,
  forbidOnly: !!process.env.CI,
  workers: 2,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1280, height: 800 },
    actionTimeout: 30_000,
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: process.env.SIDECELL_BROWSER,
      // Notebooks link to remote images.
      args: [
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1'
      ]
    }
  }
});
