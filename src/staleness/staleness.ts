import { Graph, isImport, Node, writeBefore } from './graph';
import { changedModule } from './modules';
import { compounds } from './repeats';

/** Why a cell's outputs are out of date. `from` is the cell that writes `name`. */
export type Cause =
  | { kind: 'edited' }
  /** It uses a module of the user's, whose file has changed since. */
  | { kind: 'module'; file: string }
  /** The code that it had `name` from has been deleted. */
  | { kind: 'deleted'; name: string }
  /** It had `name` as its own earlier run had changed it. */
  | { kind: 'repeated'; name: string }
  | {
      /**
       * `rerun`: that cell has run since. `pending`: it is stale itself, or has not run.
       * `out-of-order`: it had the value from that cell, which does not come just before it.
       */
      kind: 'rerun' | 'pending' | 'out-of-order';
      name: string;
      from: string;
    };

/** A name that a cell needs, and would not have in a run from top to bottom. */
export interface MissingName {
  name: string;
  /** The cell below that defines it, if any does. */
  below?: string;
}

/** The cells whose last run is out of date, by id and in order. */
export function staleCells(graph: Graph): Map<string, Cause> {
  const stale = new Map<string, Cause>();
  for (const node of graph.nodes) {
    const cause = causeOf(node, graph, stale);
    if (cause) {
      stale.set(node.id, cause);
    }
  }
  return stale;
}

function causeOf(
  node: Node,
  graph: Graph,
  stale: ReadonlyMap<string, Cause>
): Cause | undefined {
  const { id, run, inputs, writes } = node;
  if (!run || run.edited) {
    return run && { kind: 'edited' };
  }
  const file = changedModule(node, graph);
  if (file) {
    return { kind: 'module', file };
  }
  for (const [name, writer] of inputs) {
    if (isImport(writer, name)) {
      continue;
    }
    if (!writer.run || stale.has(writer.id)) {
      return { kind: 'pending', name, from: writer.id };
    }
    if (writer.run.time > run.time) {
      return { kind: 'rerun', name, from: writer.id };
    }
    const by = writeBefore(graph, name, run.time)?.by ?? writer;
    if ('id' in by && by !== writer) {
      return { kind: 'out-of-order', name, from: by.id };
    }
    const again = 'cellId' in by && by.cellId === id && writes.has(name);
    if (again && compounds(graph, node, name)) {
      return { kind: 'repeated', name };
    }
    if ('until' in by && run.time <= by.until && !again) {
      return by.repeated
        ? { kind: 'out-of-order', name, from: by.cellId }
        : { kind: 'deleted', name };
    }
  }
  return undefined;
}

/** The names that cells lack, by id and in order. */
export function missingNames({ nodes }: Graph): Map<string, MissingName[]> {
  const firstOpaque = nodes.findIndex(({ names }) => names?.opaque ?? true);
  const definers = new Map<string, string>();
  const found: [string, MissingName[]][] = [];
  for (const node of nodes.toReversed()) {
    const knowable = firstOpaque < 0 || node.index < firstOpaque;
    // A cell that has failed as it stands says so itself.
    const reported = node.failed && !node.run?.edited;
    const missing = (knowable ? node.lacks : [])
      .map(name => ({ name, below: definers.get(name) }))
      .filter(({ below }) => below ?? !reported);
    if (missing.length > 0) {
      found.push([node.id, missing]);
    }
    node.names?.defines.forEach(name => definers.set(name, node.id));
  }
  return new Map(found.reverse());
}
