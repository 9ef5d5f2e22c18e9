import { Graph, isImport, mayHaveChanged, Node, writeBefore } from './graph';

/** Whether the kernel has a value for a name. */
export type IsBound = (name: string) => boolean;

/**
 * The cells to run, in order, to bring `wanted` up to date. Where the kernel's value of an input is
 * not the one that the cell above left, as after an earlier change in place, that cell runs too.
 * So do the cells whose outputs all this would make stale.
 */
export function planRun(
  graph: Graph,
  wanted: Iterable<Node>,
  isBound: IsBound
): string[] {
  const readers = readersIn(graph);
  const planned = new Set(wanted);
  /** For each name, the topmost planned cell that writes it. */
  const overwritten = new Map<string, number>();
  /** For each name, the cell whose value in the kernel the plan relies on. */
  const kept = new Map<string, Node>();
  const checkKept = (name: string): void => {
    const writer = kept.get(name);
    if (writer && (overwritten.get(name) ?? Infinity) < writer.index) {
      planned.add(writer);
    }
  };
  // The loop also visits the cells that it adds.
  for (const node of planned) {
    const doubted = node.run ? mayHaveChanged(node) : [];
    for (const [name, writer] of node.inputs) {
      if (
        !isBound(name) ||
        doubted.includes(name) ||
        !holds(graph, name, writer)
      ) {
        planned.add(writer);
      } else if (!isImport(writer, name)) {
        kept.set(name, writer);
        checkKept(name);
      }
    }
    for (const name of node.writes) {
      const above = overwritten.get(name) ?? Infinity;
      overwritten.set(name, Math.min(above, node.index));
      checkKept(name);
    }
    readers.get(node)?.forEach(reader => planned.add(reader));
  }
  return graph.nodes.filter(node => planned.has(node)).map(node => node.id);
}

/** Whether the kernel's value of a name is the one that this cell gives it. */
function holds(graph: Graph, name: string, writer: Node): boolean {
  return (
    isImport(writer, name) ||
    (writeBefore(graph, name, Infinity)?.by === writer && !writer.run?.edited)
  );
}

/** For each cell, those that have run and read what it writes. */
function readersIn({ nodes }: Graph): Map<Node, Node[]> {
  const readers = new Map(nodes.map((node): [Node, Node[]] => [node, []]));
  for (const node of nodes.filter(({ run }) => run)) {
    for (const [name, writer] of node.inputs) {
      if (!isImport(writer, name)) {
        readers.get(writer)?.push(node);
      }
    }
  }
  return readers;
}
