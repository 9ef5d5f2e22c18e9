import { Cell } from './cell';
import { CellWrite } from './change';
import { Files } from './files';
import { Kernel, Run } from './kernel';
import { Image } from './output';
import { Outside } from './outside';

/** An open notebook. Its methods throw a `Refusal` once it is closed. */
export interface Notebook {
  /** From the server root. Follows a rename. */
  readonly path: string;
  readonly activeCellId: string | undefined;
  readonly kernel: Kernel;
  cells(): Cell[];
  /** Writes a change that has been checked, and returns anything else that the write did. */
  write(change: CellWrite): string | undefined;
  runCell(id: string): Run;
}

/** Everything that the agent can touch, as seen from one task's notebook. */
export interface Workspace {
  /** The path of the task's notebook, open or not. */
  readonly path: string;
  readonly files: Files;
  readonly outside: Outside;
  /** The task's notebook, or the one at a path from the server root. */
  notebook(path?: string): Promise<Notebook>;
  createNotebook(path: string): Promise<void>;
  /** Closes a notebook without saving it, shuts its kernel down and deletes its file. */
  removeNotebook(path: string): Promise<void>;
  /** The image as a PNG or JPEG within the size limit. Rejects one that does not decode. */
  fitImage(image: Image): Promise<Image>;
}
