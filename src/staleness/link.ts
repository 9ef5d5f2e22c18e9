import { FlowCell, Gone, Graph, isImport, mayHaveChanged, Node } from './graph';
import { historyOf } from './history';
import { Functions, observationsOf, Uses, usesOf } from './uses';

/** Links each cell to those that it would get its values from in a run from top to bottom. */
export function graphOf(
  cells: readonly FlowCell[],
  gone: readonly Gone[],
  consumables: ReadonlySet<string>
): Graph {
  const writers = new Map<string, Node>();
  const functions: Functions = new Map();
  const earlier = new Map<string, Gone[]>();
  for (const run of gone) {
    earlier.set(run.cellId, [...(earlier.get(run.cellId) ?? []), run]);
  }
  const nodes = cells.map((cell, index) => {
    // While a cell is being typed, it often does not parse.
    const names = cell.names ?? cell.run?.names ?? null;
    // Node 20 takes twenty times as long to add new properties after a spread.
    const node: Node = {
      index,
      inputs: new Map(),
      writes: new Set(),
      lacks: [],
      passes: [],
      ...cell,
      names
    };
    if (names) {
      const seen = observationsOf(cell, earlier.get(cell.id) ?? []);
      link(node, usesOf(names, seen, functions), writers);
      addPresumed(node, consumables);
      node.writes.forEach(name => writers.set(name, node));
      [...names.defines, ...names.deletes].forEach(it => functions.delete(it));
      names.functions.forEach(it => functions.set(it.name, it));
    }
    return node;
  });
  return { nodes, history: historyOf(nodes, gone, consumables), consumables };
}

function link(
  node: Node,
  { reads, binds, changes, passes }: Uses,
  writers: ReadonlyMap<string, Node>
): void {
  for (const name of reads) {
    const writer = writers.get(name);
    if (writer) {
      node.inputs.set(name, writer);
    }
  }
  node.lacks = (node.names?.needs ?? []).filter(name => {
    const writer = writers.get(name);
    return !writer || writer.names?.deletes.includes(name);
  });
  // `plt.rcParams[…] = …` would tie every cell to the last.
  const changed = [...changes].filter(it => !isImport(writers.get(it), it));
  node.writes = new Set([...binds, ...changed]);
  node.passes = [...passes];
}

/** Adds the changes that neither the text nor the kernel shows. */
function addPresumed(node: Node, consumables: ReadonlySet<string>): void {
  const used = [...node.inputs.keys()].filter(it => consumables.has(it));
  // Most calls change nothing, so they count only while an edit has put the cell in doubt.
  const doubted = node.run?.edited ? mayHaveChanged(node) : [];
  [...used, ...doubted].forEach(name => node.writes.add(name));
}
