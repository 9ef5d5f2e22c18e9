import type { ISharedCell, YCodeCell } from '@jupyter/ydoc';
import { KernelWatch } from '../kernel-client/live/kernel-watch';
import { Cell, CELL_TYPES } from '../notebook/cell';
import { parseOutputs } from '../notebook/output';
import { isPrivate, isShared, SHARED_KEY } from '../privacy/tag';

/** JupyterLab 4.2 holds an output as a plain object. */
type HeldOutput = { get(key: string): unknown } | { output_type: string };

/** A cell as the user has it now. Only its outputs, which can be large, are read later. */
export function readCell(cell: ISharedCell, watch: KernelWatch): Cell {
  const code = asCode(cell);
  return {
    id: cell.id,
    type: CELL_TYPES.find(type => type === cell.cell_type) ?? 'raw',
    source: cell.source,
    executionCount: code?.execution_count ?? null,
    private: isPrivateCell(cell),
    shared: isSharedCell(cell),
    editable: cell.getMetadata('editable') !== false,
    deletable: cell.getMetadata('deletable') !== false,
    running: isRunning(cell),
    failed: outputTypes(cell).includes('error'),
    outputs: () => watch.shown(parseOutputs(code?.getOutputs() ?? [])),
    toJSON: () => cell.toJSON()
  };
}

export function asCode(cell: ISharedCell | undefined): YCodeCell | undefined {
  return cell?.cell_type === 'code' ? (cell as YCodeCell) : undefined;
}

export function isRunning(cell: ISharedCell): boolean {
  return asCode(cell)?.executionState === 'running';
}

/** The type of each output, read in place, since `getOutputs` copies them all. */
export function outputTypes(cell: ISharedCell): unknown[] {
  const outputs = asCode(cell)?.ymodel.get('outputs') as
    Iterable<HeldOutput> | undefined;
  return Array.from(outputs ?? [], output =>
    'get' in output ? output.get('output_type') : output.output_type
  );
}

export function isPrivateCell(cell: ISharedCell): boolean {
  return isPrivate({ tags: cell.getMetadata('tags') });
}

export function isSharedCell(cell: ISharedCell): boolean {
  return isShared(cell.getMetadata(SHARED_KEY), cell.source);
}
