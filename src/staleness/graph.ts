import { Names } from './names';
import { Observation, OwnModules } from './observation';
import { PastRun } from './runs';

/** The global random generator counts as a variable of this name, from a cell that seeds it on. */
export const RANDOM_STATE = 'the random state';

/** A run of some code. Its names are null where they are not known. */
export interface FlowRun {
  time: number;
  names: Names | null;
  observed?: Observation;
}

/** A code cell. */
export interface FlowCell {
  id: string;
  names: Names | null;
  /** Its last run. `edited` says whether its code is another now. */
  run?: FlowRun & { count: number; edited: boolean };
  /** Whether it has outputs that could be out of date. */
  shown: boolean;
  /** Whether its last expression gave a value, which it shows. */
  showsResult(): boolean;
  failed: boolean;
}

export type Gone = PastRun & FlowRun;

export interface Node extends FlowCell {
  index: number;
  /** For each name that it reads, the nearest cell above that writes it. */
  inputs: Map<string, Node>;
  /** Names that it defines, deletes or changes, also through the functions that it calls. */
  writes: Set<string>;
  /** Names that it needs, and that the cells above do not leave defined. */
  lacks: string[];
  /** Names that it, or a function that it calls, passes to a call whose result is thrown away. */
  passes: string[];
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
  /** The names whose values change whenever they are used. */
  consumables: ReadonlySet<string>;
  modules?: OwnModules;
}

/** The inputs that a cell may have changed through a call, if the kernel did not observe its run. */
export function mayHaveChanged(node: Node): string[] {
  if (node.run?.observed) {
    return [];
  }
  const last = node.names?.mayChangeLast ?? [];
  const unshown = last.length === 0 || node.showsResult() ? [] : last;
  return [...node.passes, ...unshown].filter(name => {
    const writer = node.inputs.get(name);
    return writer && !isImport(writer, name);
  });
}

/** Importing again gives the same value, so it makes nothing out of date. */
export function isImport(writer: Node | undefined, name: string): boolean {
  return writer?.names?.imports.includes(name) ?? false;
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
