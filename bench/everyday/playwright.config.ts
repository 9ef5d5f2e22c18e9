import { defineConfig } from '@playwright/test';
import evaluation from '../eval/playwright.config';

export default defineConfig({
  ...evaluation,
  outputDir: '../../.cache/playwright-everyday',
  reporter: 'list',
  maxFailures: 0,
  fullyParallel: true
});
