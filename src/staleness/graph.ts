import { Names } from './names';
import { PastRun } from './runs';

/** A code cell. Its names are null where they are not known. */
export interface FlowCell {
  id: string;
  names: Names | null;
  /** Its last run. `edited` says whether its code is another now. */
  run?: { time: number; names: Names | null; edited: boolean };
  /** Whether it has outputs that could be out of date. */
  shown: boolean;
  failed: boolean;
}

type Gone = PastRun & { names: Names | null };

export interface Node extends FlowCell {
  index: number;
  /** For each name that it reads, the nearest cell above that writes it. */
  inputs: Map<string, Node>;
  /** Names that it defines, deletes or changes, also through the functions that it calls. */
  writes: Set<string>;
  /** Names that it needs, and that the cells above do not leave defined. */
  lacks: string[];
}

/** A run that wrote a name. */
export interface Write {
  time: number;
  by: Node | Gone;
}

export interface Graph {
  nodes: Node[];
  /** For each name, the runs that wrote it, oldest first. */
  history: Map<string, Write[]>;
}

/** Bounds the work for a cell that calls into a long chain of functions. */
const MOST_FOLLOWED = 500;

/** Links each cell to those that it would get its values from in a run from top to bottom. */
export function graphOf(
  cells: readonly FlowCell[],
  gone: readonly Gone[] = []
): Graph {
  const writers = new Map<string, Node>();
  const functions = new Map<string, Names['functions'][number]>();
  const nodes = cells.map((cell, index) => {
    // While a cell is being typed, it often does not parse.
    const names = cell.names ?? cell.run?.names ?? null;
    const node: Node = {
      ...cell,
      names,
      index,
      inputs: new Map(),
      writes: new Set(),
      lacks: []
    };
    if (names) {
      link(node, names, writers, functions);
      node.writes.forEach(name => writers.set(name, node));
      [...names.defines, ...names.deletes].forEach(it => functions.delete(it));
      names.functions.forEach(it => functions.set(it.name, it));
    }
    return node;
  });
  return { nodes, history: historyOf(nodes, gone) };
}

function link(
  node: Node,
  names: Names,
  writers: ReadonlyMap<string, Node>,
  functions: ReadonlyMap<string, Names['functions'][number]>
): void {
  const own = new Set([...names.defines, ...names.deletes]);
  const reads = new Set(names.reads);
  const changes = new Set(names.changes);
  // The loop also visits the names that it adds.
  for (const name of reads) {
    const called = reads.size < MOST_FOLLOWED ? functions.get(name) : undefined;
    called?.reads.filter(it => !own.has(it)).forEach(it => reads.add(it));
    called?.changes.forEach(it => changes.add(it));
    const writer = writers.get(name);
    if (writer) {
      node.inputs.set(name, writer);
    }
  }
  node.lacks = names.needs.filter(name => {
    const writer = writers.get(name);
    return !writer || writer.names?.deletes.includes(name);
  });
  // `np.add(…)` and `plt.rcParams[…] = …` would tie every cell to the last.
  const changed = [...changes].filter(it => !isImport(writers.get(it), it));
  node.writes = new Set([...own, ...changed]);
}

/** Importing again gives the same value, so it makes nothing out of date. */
export function isImport(writer: Node | undefined, name: string): boolean {
  return writer?.names?.imports.includes(name) ?? false;
}

function historyOf(
  nodes: readonly Node[],
  gone: readonly Gone[]
): Graph['history'] {
  const history: Graph['history'] = new Map();
  const add = (names: Iterable<string>, write: Write): void => {
    for (const name of names) {
      const writes = history.get(name) ?? [];
      writes.push(write);
      history.set(name, writes);
    }
  };
  for (const node of nodes) {
    const { run } = node;
    if (run) {
      const names = run.edited ? writtenBy(run.names) : node.writes;
      add(names, { time: run.time, by: node });
    }
  }
  gone.forEach(by => add(writtenBy(by.names), { time: by.time, by }));
  history.forEach(writes => writes.sort((a, b) => a.time - b.time));
  return history;
}

function writtenBy(names: Names | null): string[] {
  return names ? [...names.defines, ...names.deletes, ...names.changes] : [];
}

/** The run that had last written a name before a time. */
export function writeBefore(
  { history }: Graph,
  name: string,
  time: number
): Write | undefined {
  const writes = history.get(name) ?? [];
  let [low, high] = [0, writes.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((writes[middle]?.time ?? time) < time) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return writes[low - 1];
}
