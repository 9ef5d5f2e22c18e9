import { expect } from '@playwright/test';
import { allowUnconfined } from '../../../ui-tests/harness/verify';
import { analysis } from '../../harness/analysis';
import { growth } from '../../harness/growth';
import { Lab } from '../../harness/lab';
import { Row } from '../../harness/row';

/** Verify from the page, beside the Run All that gave the notebook its outputs. */
export function verifyInPage(lab: Lab): Promise<Row[]> {
  const input = { usual: 20, unit: 'code cells' };
  return growth(lab, input, async ({ visit, size, record, time }) => {
    const cells = analysis(size * 2)
      .filter(cell => cell.outputs)
      .slice(0, size);
    await visit.open(['']);
    await allowUnconfined(visit.page);
    const start = performance.now();
    await visit.runAfresh(cells.map(cell => cell.source));
    record('Run All, for comparison', { wall: performance.now() - start });
    let statuses: string[] = [];
    await time('Verify', {
      async act() {
        statuses = await visit.page.evaluate(async () => {
          const { commands } = window.jupyterapp;
          const { cells } = await commands.execute('sidecell:verify');
          return cells.map((cell: { status: string }) => cell.status);
        });
      },
      check: async () => expect(statuses).toEqual(Array(size).fill('same'))
    });
  });
}
