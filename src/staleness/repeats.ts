import { FlowRun, Gone, Graph, Node } from './graph';

/**
 * Whether a cell that has run on its own result has made of `name` something else than one run would.
 * `df["p"] *= 2` has. A cell that sets a column of its own again, or drops missing rows again, has not.
 */
export function compounds(graph: Graph, node: Node, name: string): boolean {
  const last = node.run;
  const earlier = last ? earlierRuns(graph, node.id, last.time, name) : [];
  if (!last || earlier.length === 0) {
    return false;
  }
  if (graph.consumables.has(name)) {
    return true;
  }
  const runs = [...earlier, last];
  const own = new Set(runs.flatMap(run => writeOf(run, name)?.added ?? []));
  const alters = (run: FlowRun, spared: ReadonlySet<number>): boolean =>
    run.observed
      ? (writeOf(run, name)?.altered.some(it => !spared.has(it)) ?? false)
      : (run.names?.augments.includes(name) ?? false);
  return earlier.some((run, at) => {
    const later = runs.slice(at + 1);
    if (run.names?.digest === last.names?.digest) {
      return later.some(it => alters(it, new Set()));
    }
    // Other code has left its traces, whatever this code does. Unobserved, it is judged by its successors.
    return (run.observed ? [run] : [run, ...later]).some(it => alters(it, own));
  });
}

/** The cell's runs that wrote a name, oldest first, since anything else did. */
function earlierRuns(
  { history }: Graph,
  cellId: string,
  time: number,
  name: string
): Gone[] {
  const writes = (history.get(name) ?? []).filter(it => it.time < time);
  const runs: Gone[] = [];
  for (const { by } of writes.reverse()) {
    if (!('cellId' in by) || by.cellId !== cellId || by.until < time) {
      break;
    }
    runs.unshift(by);
  }
  return runs;
}

function writeOf(
  { observed }: FlowRun,
  name: string
): { added: number[]; altered: number[] } | undefined {
  return observed?.writes.find(it => it.name === name);
}
