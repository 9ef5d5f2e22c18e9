import type { StaleText } from '../figures/tracker';
import { Cell } from '../notebook/cell';
import { CellWrite } from '../notebook/change';
import { Dataflow } from '../staleness/dataflow';
import { Files } from './files';
import { KeptRun, Kernel, Run, RunMetadata } from '../notebook/kernel';
import { Drawing, Image, Output } from '../notebook/output';
import { Shell } from './shell';
import { Web } from './web';
import { Verifier } from '../verify/verifier';

/**
 * An open notebook, with its private parts hidden. Its methods throw a `Refusal` once it
 * is closed.
 */
export interface Notebook {
  /** Relative to the server root. It follows a rename. */
  readonly path: string;
  /** The file's modification time when the notebook was opened, in ms since 1970. */
  readonly fileTime?: number;
  readonly activeCellId: string | undefined;
  readonly kernel: Kernel;
  /** Runs the real cells, private ones included, in a clean kernel. */
  readonly verifier: Verifier;
  cells(): Cell[];
  /** Whether a cell is private, or the kernel or an output still holds what came from one. */
  hasPrivateData(): boolean;
  /** How values flow between the cells, and which of them are stale. Needs no kernel. */
  dataflow(): Promise<Dataflow>;
  /** The Markdown cells whose figures are out of date. It is not shielded, so use it through `tellFigures`. */
  staleText(): Promise<StaleText[]>;
  /** Hides what is private in outputs that a cell produced elsewhere, such as in a clean kernel. */
  shield(cellId: string, outputs: Output[]): Output[];
  /** Writes a change that has been checked, and returns a note on any side effect. */
  write(change: CellWrite): string | undefined;
  /** Undo calls this for each cell that it restores, so that the cell is not marked as stale. */
  restored(cellId: string): void;
  runCell(id: string, metadata?: RunMetadata): Run;
  /** The agent's latest run in this notebook, if the server is keeping it. */
  keptRun(): Promise<KeptRun | undefined>;
  /** How a page draws each chart of a cell. It is not shielded, so use it through `drawnOutputs`. */
  drawings?(cellId: string, patienceMs: number): Promise<Drawing[]>;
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
