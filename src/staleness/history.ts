import { FlowRun, Gone, Graph, Node, RANDOM_STATE, Write } from './graph';

export function historyOf(
  nodes: readonly Node[],
  gone: readonly Gone[],
  consumables: ReadonlySet<string>
): Graph['history'] {
  const history: Graph['history'] = new Map();
  const add = (names: Iterable<string>, write: Write): void => {
    for (const name of new Set(names)) {
      const writes = history.get(name) ?? [];
      writes.push(write);
      history.set(name, writes);
    }
  };
  for (const node of nodes) {
    const { run } = node;
    if (run) {
      const names = run.edited ? writtenBy(run) : node.writes;
      add(names, { time: run.time, by: node });
    }
  }
  const byId = new Map(nodes.map(node => [node.id, node]));
  for (const run of gone) {
    const alike = presumedOf(run, byId.get(run.cellId), consumables);
    add([...writtenBy(run), ...alike], { time: run.time, by: run });
  }
  history.forEach(writes => writes.sort((a, b) => a.time - b.time));
  return history;
}

/** Of a run that failed midway, the text does not tell what was done. */
function writtenBy(run: FlowRun & { failed?: boolean }): string[] {
  const { names, observed, failed } = run;
  const seen = observed?.writes.map(it => it.name) ?? [];
  return names && !failed
    ? [...seen, ...names.defines, ...names.deletes, ...names.changes]
    : seen;
}

/**
 * Where the kernel could not tell, an earlier run is taken to have changed those of its inputs that
 * its cell changes now.
 */
function presumedOf(
  { names, observed }: Gone,
  node: Node | undefined,
  consumables: ReadonlySet<string>
): string[] {
  const draws = observed?.draws ?? names?.draws;
  return [...(names?.reads ?? []), ...(draws ? [RANDOM_STATE] : [])].filter(
    name => consumables.has(name) || (!observed && node?.writes.has(name))
  );
}
