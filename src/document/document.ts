import type { ISharedNotebook } from '@jupyter/ydoc';
import type { ISignal } from '@lumino/signaling';
import { Refusal } from '../base/errors';
import { KernelSession } from '../kernel-client/live/session';

/** A notebook that has been read, with its kernel. JupyterLab's document context fits. */
export interface NotebookDocument {
  readonly path: string;
  /** The path without the name of a drive. */
  readonly localPath: string;
  readonly isReady: boolean;
  readonly ready: Promise<void>;
  readonly contentsModel: { last_modified: string; writable: boolean } | null;
  readonly model: {
    readonly sharedModel: ISharedNotebook;
    readonly readOnly: boolean;
  };
  readonly sessionContext: KernelSession;
}

/** What keeps a document open, such as one of its tabs. */
export interface Holder {
  readonly context: NotebookDocument;
  readonly isDisposed: boolean;
  readonly disposed: ISignal<unknown, void>;
}

export function closed(path: string): Refusal {
  return new Refusal(
    `The notebook ${path} is closed. Ask the user to open it again.`
  );
}
