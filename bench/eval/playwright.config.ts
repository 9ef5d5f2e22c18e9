import { readFileSync } from 'node:fs';
import { defineConfig } from '@playwright/test';

// The source imports Python files as text, as the bundler and jest let it.
require.extensions['.py'] = (module, path) => {
  module.exports = readFileSync(path, 'utf8');
};

// Playwright only compiles the TypeScript here. No browser is started.
export default defineConfig({
  testMatch: 'run.ts',
  outputDir: '../../.cache/playwright-eval',
  reporter: './reporter.ts',
  workers: 1,
  maxFailures: 1,
  // Each question has its own limit.
  timeout: 0
});
