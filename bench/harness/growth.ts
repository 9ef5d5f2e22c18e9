/** Features are measured on a usual input, and on one that is ten times as large. */
import { Assistant, sidecell } from './contenders';
import { Cost, costOf, Job } from './cost';
import { Lab } from './lab';
import { count, ms, Row } from './row';
import { Visit } from './visit';

const GROWTH = 10;
/** Below these, a ratio would show only the profilers' noise. */
const NOISE = { ms: 10, bytes: 1e6 };

/** One of the two inputs, in a page and on a server of its own. */
export interface Trial {
  visit: Visit;
  size: number;
  time(feature: string, job: Job): Promise<void>;
  /** For a feature that runs in the background, so that only the page's processor time counts. */
  timeOwn(feature: string, job: Job): Promise<void>;
  /** For a feature that was timed in another way. */
  record(feature: string, cost: Cost): void;
}

interface Input {
  usual: number;
  unit: string;
  assistant?: Assistant;
}

/** A row for each feature that `work` measures. */
export async function growth(
  lab: Lab,
  { usual, unit, assistant = sidecell }: Input,
  work: (trial: Trial) => Promise<void>
): Promise<Row[]> {
  const sizes = [usual, usual * GROWTH];
  const costs = new Map<string, Cost[]>();
  const record = (feature: string, cost: Cost): void =>
    void costs.set(feature, [...(costs.get(feature) ?? []), cost]);
  for (const size of sizes) {
    await lab.visit(assistant, visit => {
      const cost = (feature: string, job: Job): Promise<Cost> =>
        costOf(visit.page, `${feature} ${size}`, job);
      return work({
        visit,
        size,
        record,
        time: async (feature, job) => record(feature, await cost(feature, job)),
        async timeOwn(feature, job) {
          const { own = NaN, memory } = await cost(feature, job);
          record(feature, { wall: own, memory });
        }
      });
    });
  }
  const input = `${sizes.map(count).join(' → ')} ${unit}`;
  return [...costs].map(([feature, pair]) =>
    rowOf(`${feature}, ${input}`, pair)
  );
}

function rowOf(measure: string, [usual, large]: Cost[]): Row {
  const keepsPace = (key: keyof Cost, noise: number): boolean =>
    (large[key] ?? 0) <= GROWTH * Math.max(usual[key] ?? 0, noise);
  const both = (key: keyof Cost, unit: (value: number) => string): string =>
    [usual, large].map(cost => unit(cost[key] ?? NaN)).join(' → ');
  const figures = [
    both('wall', ms),
    usual.own !== undefined && `own ${both('own', ms)}`,
    usual.memory !== undefined && both('memory', megabytes)
  ];
  return {
    measure,
    target: {
      text: `≤ ${GROWTH} ×`,
      met:
        keepsPace('wall', NOISE.ms) &&
        keepsPace('own', NOISE.ms) &&
        keepsPace('memory', NOISE.bytes)
    },
    sidecell: figures.filter(Boolean).join('; ')
  };
}

function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(1)} MB`;
}
