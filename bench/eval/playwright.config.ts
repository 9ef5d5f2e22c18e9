import { readFileSync } from 'node:fs';
import { defineConfig } from '@playwright/test';
import tests from '../../ui-tests/playwright.config';

// The source imports Python files as text, as the bundler and jest let it.
require.extensions['.py'] = (module, path) => {
  module.exports = readFileSync(path, 'utf8');
};

export default defineConfig({
  testMatch: 'run.ts',
  outputDir: '../../.cache/playwright-eval',
  reporter: './reporter.ts',
  workers: 1,
  maxFailures: 1,
  // Each question has its own limit.
  timeout: 0,
  use: {
    ...tests.use,
    screenshot: 'off',
    // A spinner that is drawn in software takes time from a local model.
    contextOptions: { reducedMotion: 'reduce' }
  }
});
