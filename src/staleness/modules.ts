import * as z from 'zod/mini';
import type { Kernel } from '../notebook/kernel';
import { Graph, isImport, Node } from './graph';

/** What the kernel says of the user's own modules, if it has imported any. `kernel/observe` makes it. */
export const ownModules = z.object({
  /** The files that differ from what the kernel has loaded. */
  outdated: z.array(z.string()),
  /** The imported names that lead to a module which has changed since the kernel first loaded it. */
  names: z.array(
    z.object({
      name: z.string(),
      file: z.string(),
      /** The execution count from which on it has had the file's code. Null if it has not yet. */
      since: z.nullable(z.number())
    })
  )
});
export type OwnModules = z.infer<typeof ownModules>;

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
