import type { StaleText } from '../figures/tracker';
import { KernelMessage } from '../notebook/collector';
import { Draw } from './pixels';
import { CodeCell, Failure } from './report';

/** How a cell's code ended. */
export type Ending = 'ok' | 'kernel-lost' | Failure;

/** Calls a Python helper of `kernel/`. Resolves with undefined where the kernel cannot answer. */
export type CallHelper = (
  helper: string,
  args: Record<string, unknown>
) => Promise<unknown>;

/** A kernel that exists for one run of the notebook. */
export interface CleanKernel {
  /** Runs code without stdin, and resolves after its last message. */
  execute(
    code: string,
    listener: (message: KernelMessage) => void
  ): Promise<Ending>;
  call: CallHelper;
  /** Resolves when the kernel is gone. */
  shutDown(): Promise<void>;
}

/** A notebook, as far as verifying goes. */
export interface Subject {
  cells(): CodeCell[];
  staleText(): Promise<StaleText[]>;
  /** The name of its kernelspec. */
  kernelName(): string;
  /** Differs after any change to the cells, their runs or the choice of kernel. */
  state(): string;
  startKernel(): Promise<CleanKernel>;
  /** Reaches the user's own kernel. */
  callOwnKernel: CallHelper;
  draw: Draw;
}
