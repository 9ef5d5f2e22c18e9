import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { attempt } from './shell.mjs';

// The headless shell takes a third less processor time than the whole browser.
const NAMES = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome'
];
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe'
];

function installedBrowser() {
  const folders = process.env.PATH.split(delimiter);
  const onPath = NAMES.flatMap(name => folders.map(it => join(it, name)));
  return [...onPath, ...USUAL_PLACES].find(existsSync);
}

function installFromApt() {
  const apt = (...args) => attempt('apt-get', ['-qq', ...args]).status === 0;
  return (
    process.getuid?.() === 0 &&
    apt('update') &&
    apt('install', '-y', 'chromium-headless-shell')
  );
}

/** The path of a Chromium for the browser tests, installed if there is none. */
export async function findBrowser() {
  const found =
    process.env.SIDECELL_BROWSER ??
    installedBrowser() ??
    (installFromApt() ? installedBrowser() : undefined);
  if (found) {
    return found;
  }
  if (attempt('playwright', ['install', 'chromium']).status !== 0) {
    console.error(
      'No browser could be installed. Install Chromium or Chrome, or set SIDECELL_BROWSER to its path.'
    );
    process.exit(1);
  }
  const { chromium } = await import('@playwright/test');
  return chromium.executablePath();
}
