import { Cell } from '../notebook/cell';
import { CellWrite } from '../notebook/change';
import { Dataflow } from '../staleness/dataflow';
import { Files } from './files';
import { Kernel, Run } from '../notebook/kernel';
import { Image, Output } from '../notebook/output';
import { Shell } from './shell';
import { Web } from './web';
import { Verifier } from '../verify/verifier';

/** An open notebook, without what is private in it. Its methods throw a `Refusal` once it is closed. */
export interface Notebook {
  /** From the server root. Follows a rename. */
  readonly path: string;
  /** When its file had last been written as it was opened, in ms since 1970. */
  readonly fileTime?: number;
  readonly activeCellId: string | undefined;
  readonly kernel: Kernel;
  /** Runs the real cells, private ones included, in a clean kernel. */
  readonly verifier: Verifier;
  cells(): Cell[];
  /** How values flow between the cells, and which of them are stale. Needs no kernel. */
  dataflow(): Promise<Dataflow>;
  /** Outputs that a cell's code gave elsewhere, such as in another kernel, without what is private. */
  shield(cellId: string, outputs: Output[]): Output[];
  /** Writes a change that has been checked, and returns anything else that the write did. */
  write(change: CellWrite): string | undefined;
  /** To be told of each cell that an undo has written, so that it is not taken for stale. */
  restored(cellId: string): void;
  runCell(id: string): Run;
}

/** Everything that the agent can touch, as seen from one task's notebook. */
export interface Workspace {
  /** The path of the task's notebook, open or not. */
  readonly path: string;
  readonly files: Files;
  readonly shell: Shell;
  readonly web: Web;
  /** The task's notebook, or the one at a path from the server root. */
  notebook(path?: string): Promise<Notebook>;
  createNotebook(path: string): Promise<void>;
  /** Closes a notebook without saving it, shuts its kernel down and deletes its file. */
  removeNotebook(path: string): Promise<void>;
  /** The image as a PNG or JPEG within the size limit. Rejects one that does not decode. */
  fitImage(image: Image): Promise<Image>;
}
