import type { Kernel, KernelSpec } from '@jupyterlab/services';
import type { ISignal } from '@lumino/signaling';

/** A notebook's link to whichever kernel it has. JupyterLab's `ISessionContext` fits. */
export interface KernelSession {
  readonly session: { readonly kernel: Kernel.IKernelConnection | null } | null;
  readonly specsManager: Pick<
    KernelSpec.IManager,
    'ready' | 'serverSettings' | 'specs'
  >;
  readonly kernelChanged: ISignal<unknown, unknown>;
  readonly sessionChanged: ISignal<unknown, unknown>;
  readonly statusChanged: ISignal<unknown, Kernel.Status>;
  readonly disposed: ISignal<unknown, void>;
  readonly kernelDisplayName: string;
  /** It is "initializing" until a kernel has been started, or it is clear that none will be. */
  readonly kernelDisplayStatus: string;
  readonly hasNoKernel: boolean;
  readonly isDisposed: boolean;
  readonly isReady: boolean;
  readonly isRestarting: boolean;
  readonly isTerminating: boolean;
  readonly pendingInput: boolean;
  restartKernel(): Promise<void>;
}
