import { defineConfig } from '@playwright/test';
import tests from '../../ui-tests/playwright.config';
import evaluation from '../eval/playwright.config';

export default defineConfig({
  ...evaluation,
  outputDir: '../../.cache/playwright-everyday',
  reporter: 'list',
  maxFailures: 0,
  fullyParallel: true,
  use: {
    ...tests.use,
    screenshot: 'off',
    // A spinner that is drawn in software takes time from a local model.
    contextOptions: { reducedMotion: 'reduce' }
  }
});
