import { z } from 'zod';
import { Kernel } from '../notebook/kernel';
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
