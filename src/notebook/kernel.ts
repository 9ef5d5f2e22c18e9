import { Refusal } from '../base/errors';
import { Output } from './output';

export type KernelStatus = 'none' | 'starting' | 'idle' | 'busy' | 'dead';

/** How a run ended. `not-run`: the kernel dropped it, as it does behind a failing cell. */
export type RunOutcome =
  | { status: 'ok' | 'error' | 'not-run' | 'cell-deleted' | 'notebook-closed' }
  | { status: 'kernel-lost'; cause: 'died' | 'restarted' | 'shut down' };

/** Code that the agent has sent to the kernel. */
export interface Run {
  /** Resolves once the outputs have settled. Never rejects. */
  readonly done: Promise<RunOutcome>;
  outputs(): Output[];
  /** Interrupts the kernel, but only while this run's own code is executing. */
  interrupt(): void;
  /** Reports when the code starts or stops waiting for the user to type. */
  onInput(listener: (waiting: boolean) => void): void;
  /** Has the server keep the output, so that another page or process can join the run. The first label stays. */
  keep?(label: string): Promise<void>;
}

/** What a cell's execute request carries for the kernel's helpers. */
export type RunMetadata = Record<
  string,
  Record<string, string | number | string[]>
>;

/** A run whose output the server has kept. */
export interface KeptRun {
  readonly label: string;
  /** Absent for scratch code. */
  readonly cellId?: string;
  readonly ended: boolean;
  /** Follows the run, and shows all of its output in its cell. */
  join(): Run;
}

/** The kernel is absent, busy or too slow, or has no such helper for its language. */
export class KernelUnavailable extends Refusal {}

/** The one helper that changes the user's variables. */
export const UNDO_HELPER = 'undo.undo';

export interface Kernel {
  /** The display name, such as "Python 3 (ipykernel)". */
  readonly name: string;
  /** In lower case, such as "python" or "r". */
  readonly language: string;
  readonly status: KernelStatus;
  /** Goes up whenever any code may have run, so that an unchanged kernel is not inspected again. */
  readonly activity: number;
  /** Whether all code that the process has run is known to have come from the agent. */
  readonly ranOnlyAgentCode: boolean;
  /** Resolves when the kernel is no longer starting or busy. */
  settled(signal: AbortSignal): Promise<void>;
  /**
   * Waits in place of the kernel's own queue, from which nothing can be withdrawn. Resolves with
   * undefined once code can run at once, or with what would have become of it in that queue.
   */
  whenFree(signal: AbortSignal): Promise<RunOutcome | undefined>;
  /**
   * Calls a function of `kernel/`, named "module.function", with JSON keyword arguments.
   * Leaves no trace and never queues behind other code: it throws `KernelUnavailable` instead.
   */
  call(
    helper: string,
    args: Record<string, unknown>,
    signal: AbortSignal
  ): Promise<unknown>;
  /** Runs code without a cell, history or stdin. */
  runScratch(code: string): Run;
  restart(): Promise<void>;
}
