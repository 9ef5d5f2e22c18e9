import { Page } from '@playwright/test';
import { notebookOf } from '../../ui-tests/harness/notebook';
import { Contender, nothing, sidecell } from '../harness/contenders';
import { Lab } from '../harness/lab';
import { atMost, median, ms, repeat, Row, times } from '../harness/row';
import { loadJupyterLab, openNotebook, settle } from '../harness/visit';

const VISITS = 3;
const RUNS = 3;

const CELLS = Array.from(
  { length: 100 },
  (_, at) => `total_${at} = ${at && `total_${at - 1}`} + 1\nprint(total_${at})`
);

export async function unused(lab: Lab): Promise<Row[]> {
  // In turns, so that a drift of the machine's speed hits both alike.
  const visits = await repeat(VISITS, async () => ({
    bare: await runAllTimes(lab, nothing),
    ours: await runAllTimes(lab, sidecell)
  }));
  const bare = median(visits.flatMap(it => it.bare));
  const ours = median(visits.flatMap(it => it.ours));
  return [
    {
      measure: "The page's processor time for Run All of 100 cells, unused",
      ...atMost(1.03, ours / bare, times),
      sidecell: `${times(ours / bare)} ${ms(bare)}`
    }
  ];
}

function runAllTimes(lab: Lab, contender: Contender): Promise<number[]> {
  return lab.withTab(contender, async page => {
    await loadJupyterLab(page, lab);
    lab.server.write('cells.ipynb', notebookOf(CELLS));
    await openNotebook(page, 'cells.ipynb');
    const session = await page.context().newCDPSession(page);
    await session.send('Performance.enable');
    const spent = async (): Promise<number> => {
      const { metrics } = await session.send('Performance.getMetrics');
      return 1000 * Number(metrics.find(it => it.name === 'ThreadTime')?.value);
    };
    await runAll(page);
    return repeat(RUNS, async () => {
      const before = await spent();
      await runAll(page);
      return (await spent()) - before;
    });
  });
}

async function runAll(page: Page): Promise<void> {
  await page.evaluate(async () => {
    await window.jupyterapp.commands.execute('notebook:run-all-cells');
  });
  await settle(page, 500);
}
