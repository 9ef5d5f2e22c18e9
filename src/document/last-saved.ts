import type { ISharedNotebook } from '@jupyter/ydoc';
import type { INotebookContent } from '@jupyterlab/nbformat';
import { textOf } from '../notebook/output';
import { asCode } from './cell';

type Metadata = Record<string, unknown>;

export interface SavedCell {
  type: string;
  source: string;
  metadata: Metadata;
  count: unknown;
}

/** What a notebook's file held when it was last read or written, but for the outputs, which can be large. */
export interface LastSaved {
  /** By id, in order. */
  cells: Map<string, SavedCell>;
  metadata: Metadata;
}

export function stateOfModel({ cells, metadata }: ISharedNotebook): LastSaved {
  const states = cells.map((cell): [string, SavedCell] => [
    cell.id,
    {
      type: cell.cell_type,
      source: cell.source,
      metadata: cell.getMetadata(),
      count: asCode(cell)?.execution_count ?? null
    }
  ]);
  return { cells: new Map(states), metadata };
}

export function stateOfFile({ cells, metadata }: INotebookContent): LastSaved {
  const states = cells.map((cell): [string, SavedCell] => [
    textOf(cell.id) ?? '',
    {
      type: cell.cell_type,
      source: textOf(cell.source) ?? '',
      metadata: cell.metadata,
      count: cell.execution_count ?? null
    }
  ]);
  return { cells: new Map(states), metadata };
}
