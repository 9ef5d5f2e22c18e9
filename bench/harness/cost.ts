/** What one use of a feature costs, with Sidecell's share told from JupyterLab's by the browser's profilers. */
import { writeFileSync } from 'node:fs';
import { CDPSession, Page, test } from '@playwright/test';
import { median, sum } from './row';
import { settle } from './visit';

const RUNS = 3;
/** A job is not repeated once it has taken this many ms. */
const ENOUGH = 1000;
const OWN_CODE = '/extensions/jupyterlab-sidecell/';

/** One use of a feature. Only `act` is timed. */
export interface Job {
  prepare?(): Promise<unknown>;
  /** Resolves once the result is in the page. */
  act(): Promise<unknown>;
  /** Throws unless that result is right. */
  check(): Promise<unknown>;
}

export interface Cost {
  /** In ms. */
  wall: number;
  /** The ms for which Sidecell's code, or what it called, kept the page busy. */
  own?: number;
  /** In bytes. */
  memory?: number;
}

/** The first run shows what memory is kept, and the later ones give the medians of the times. */
export async function costOf(
  page: Page,
  name: string,
  job: Job
): Promise<Cost> {
  const devTools = await page.context().newCDPSession(page);
  const run = async <T>(watch: () => Promise<T>): Promise<T> => {
    await job.prepare?.();
    await settle(page, 200);
    const result = await watch();
    await job.check();
    return result;
  };
  const act = async (): Promise<void> => {
    await job.act();
    await page.evaluate(
      () => new Promise(done => requestAnimationFrame(() => setTimeout(done)))
    );
  };
  const memory = await run(() => memoryKept(devTools, act));
  const times = await timings(() => run(() => profiled(devTools, name, act)));
  await devTools.detach();
  return {
    wall: median(times.map(it => it.wall)),
    own: median(times.map(it => it.own)),
    memory
  };
}

/** The results of a few runs, or of fewer if they are long. */
export async function timings<T extends Cost>(
  run: () => Promise<T>
): Promise<T[]> {
  const costs: T[] = [];
  while (costs.length < RUNS && sum(costs.map(it => it.wall)) < ENOUGH) {
    costs.push(await run());
  }
  return costs;
}

interface Allocations {
  callFrame: { url: string };
  selfSize: number;
  children: Allocations[];
}

async function memoryKept(
  devTools: CDPSession,
  act: () => Promise<void>
): Promise<number> {
  const ownBytes = (node: Allocations, belowOwn = false): number => {
    const isOwn = belowOwn || node.callFrame.url.includes(OWN_CODE);
    const below = node.children.map(child => ownBytes(child, isOwn));
    return (isOwn ? node.selfSize : 0) + sum(below);
  };
  await devTools.send('HeapProfiler.startSampling');
  await act();
  await devTools.send('HeapProfiler.collectGarbage');
  const { profile } = await devTools.send('HeapProfiler.stopSampling');
  return ownBytes(profile.head);
}

/** Leaves the profile among the measure's files, to be opened in the browser's tools. */
async function profiled(
  devTools: CDPSession,
  name: string,
  act: () => Promise<void>
): Promise<{ wall: number; own: number }> {
  await devTools.send('Profiler.enable');
  await devTools.send('Profiler.start');
  const start = performance.now();
  await act();
  const wall = performance.now() - start;
  const { profile } = await devTools.send('Profiler.stop');
  const file = `${name.replace(/\W+/g, '-')}.cpuprofile`;
  writeFileSync(test.info().outputPath(file), JSON.stringify(profile));

  const { nodes, samples = [], timeDeltas = [] } = profile;
  const own = new Set<number>();
  // Each node is listed before its children.
  for (const { id, callFrame, children = [] } of nodes) {
    if (own.has(id) || callFrame.url.includes(OWN_CODE)) {
      [id, ...children].forEach(it => own.add(it));
    }
  }
  const micros = timeDeltas.filter((_, at) => own.has(samples[at]));
  return { wall, own: sum(micros) / 1000 };
}
