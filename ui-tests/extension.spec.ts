import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { expect, test } from './fixtures';
import { BIN } from './harness/server';

const CHECKOUT = resolve(__dirname, '..');
const COPY = join(CHECKOUT, '.cache', 'example-extension');

/** Builds the example against this checkout, whose packages stand in for an install. */
function buildExample(): void {
  fs.rmSync(COPY, { recursive: true, force: true });
  fs.cpSync(join(CHECKOUT, 'examples', 'extension'), COPY, { recursive: true });
  const modules = join(COPY, 'node_modules');
  fs.mkdirSync(modules);
  for (const scope of ['@jupyter', '@jupyterlab']) {
    fs.symlinkSync(
      join(CHECKOUT, 'node_modules', scope),
      join(modules, scope),
      'junction'
    );
  }
  fs.symlinkSync(CHECKOUT, join(modules, 'jupyterlab-sidecell'), 'junction');
  const env = { ...process.env, PATH: [BIN, process.env.PATH].join(delimiter) };
  execFileSync('npm', ['run', 'build'], { cwd: COPY, env, shell: true });
}

test.beforeAll(buildExample);
test.use({ setup: { env: { TEST_EXTENSIONS: join(COPY, 'labextensions') } } });

test('another extension adds a tool, a mode, a prompt section and mentions', async ({
  sidecell,
  model,
  page
}) => {
  await sidecell.openNotebook([], { kernel: false });
  await sidecell.command('sidecell:open');
  model.script(
    { calls: [{ name: 'to_metres', args: { value: 10, unit: 'foot' } }] },
    { text: 'About three metres.' }
  );

  await sidecell.panel
    .getByLabel('Mode', { exact: true })
    .selectOption('units');
  await sidecell.panel
    .getByLabel('Message', { exact: true })
    .pressSequentially('Ten of @foo');
  await page.getByRole('option', { name: 'foot' }).click();
  await page.keyboard.press('Enter');

  await expect(
    sidecell.panel.getByRole('region', { name: 'Conversation' })
  ).toContainText('About three metres.');
  const [first, second] = model.requests;
  expect(first.text).toMatch(
    /You check the units[^]*Give lengths in metres[^]*One foot is 0.3048 m/
  );
  expect(second.last).toBe('3.048 m');
});
