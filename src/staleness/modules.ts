import type { Kernel } from '../notebook/kernel';
import { Graph, isImport, Node } from './graph';

/** The file of a module that a cell uses, and that has changed since the cell ran. */
export function changedModule(
  { run, names, inputs }: Node,
  { modules }: Graph
): string | undefined {
  const uses = (name: string): boolean =>
    inputs.has(name)
      ? isImport(inputs.get(name), name)
      : // No cell is known to define what `import *` has brought.
        Boolean(names?.reads.includes(name) || names?.imports.includes(name));
  return modules?.names.find(
    ({ name, since }) => (run?.count ?? 0) < (since ?? Infinity) && uses(name)
  )?.file;
}

/** The files whose old code the kernel would still run. */
export function outdatedFiles(graph: Graph): string[] {
  const { outdated = [], names = [] } = graph.modules ?? {};
  const old = names.filter(({ since }) => since === null);
  const own = old.length > 0 ? ownNames(graph) : [];
  const held = old.filter(({ name }) => !own.includes(name));
  return [...new Set([...outdated, ...held.map(({ file }) => file)])];
}

/** Loads the outdated modules again, and renews the names that were imported from them. */
export async function reloadModules(
  kernel: Kernel,
  graph: Graph,
  signal: AbortSignal
): Promise<void> {
  await kernel.settled(signal);
  await kernel.call(
    'observe.reload_modules',
    { keep: ownNames(graph) },
    signal
  );
}

/** The kernel cannot tell a module's constant from the notebook's own, if both have one name and value. */
function ownNames({ nodes }: Graph): string[] {
  return nodes.flatMap(
    node => node.names?.defines.filter(name => !isImport(node, name)) ?? []
  );
}
