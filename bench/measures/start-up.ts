import { gzipSync } from 'node:zlib';
import { notebookOf } from '../../ui-tests/harness/notebook';
import {
  Contender,
  nothing,
  peer,
  peerVersion,
  sidecell
} from '../harness/contenders';
import { Lab } from '../harness/lab';
import { atMost, count, Row, sum } from '../harness/row';
import { salesCells } from '../harness/sales';
import { loadJupyterLab, openNotebook, settle } from '../harness/visit';

const STAGES = [
  'JavaScript added to start-up, gzipped, panel closed',
  'The same once a notebook is open'
];

/** Scripts by URL. */
type Scripts = Map<string, Promise<Buffer>>;

export async function startUp(lab: Lab): Promise<Row[]> {
  const bare = await scriptsByStage(lab, nothing);
  const ours = await scriptsByStage(lab, sidecell);
  const theirs = peerVersion() ? await scriptsByStage(lab, peer) : undefined;
  const kilobytes = (bytes: number) => `${count(bytes / 1000)} KB`;
  return Promise.all(
    STAGES.map(async (measure, stage) => ({
      measure,
      ...atMost(60_000, await added(ours[stage], bare[stage]), kilobytes),
      peer: theirs && kilobytes(await added(theirs[stage], bare[stage]))
    }))
  );
}

/** This also counts the parts of JupyterLab that it would not have loaded by itself. */
async function added(scripts: Scripts, bare: Scripts): Promise<number> {
  const bodies = [...scripts].flatMap(([url, body]) =>
    bare.has(url) ? [] : body
  );
  return sum((await Promise.all(bodies)).map(body => gzipSync(body).length));
}

function scriptsByStage(lab: Lab, contender: Contender): Promise<Scripts[]> {
  return lab.withTab(contender, async page => {
    const scripts: Scripts = new Map();
    page.on('response', response => {
      if (response.request().resourceType() === 'script') {
        scripts.set(response.url(), response.body());
      }
    });
    await loadJupyterLab(page, lab);
    await settle(page, 1000);
    const atStart = new Map(scripts);
    lab.server.write('sales.ipynb', notebookOf(salesCells()));
    await openNotebook(page, 'sales.ipynb');
    await settle(page, 1000);
    await Promise.all(scripts.values());
    return [atStart, scripts];
  });
}
