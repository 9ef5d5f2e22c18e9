import { z } from 'zod';
import { Kernel } from '../notebook/kernel';
import type { Dataflow } from './dataflow';
import { IsBound } from './plan';

/** Which names the kernel has. One that cannot be asked, such as a busy one, is taken to have them all. */
export async function boundIn(
  kernel: Kernel,
  signal: AbortSignal
): Promise<IsBound> {
  try {
    const names = await kernel.call('bindings.names', {}, signal);
    const bound = new Set(z.array(z.string()).parse(names));
    return name => bound.has(name);
  } catch {
    signal.throwIfAborted();
    return () => true;
  }
}

/** The dataflow after a file may have been edited. If the kernel has modules of the user's, any answer of it tells their state. */
export async function freshDataflow(
  notebook: { kernel: Kernel; dataflow(): Promise<Dataflow> },
  signal: AbortSignal
): Promise<Dataflow> {
  const flow = await notebook.dataflow();
  if (!flow.graph.modules) {
    return flow;
  }
  await boundIn(notebook.kernel, signal);
  return notebook.dataflow();
}
