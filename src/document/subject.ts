import type { ISharedCell } from '@jupyter/ydoc';
import { parseOutputs } from '../notebook/output';
import { Draw } from '../verify/pixels';
import { CodeCell } from '../verify/report';
import { Subject } from '../verify/subject';
import { asCode, outputTypes } from './cell';
import { NotebookDocument } from './document';

/** A document as Verify sees it. */
export function subjectOf(context: NotebookDocument, draw: Draw): Subject {
  return {
    cells: () => codeCells(context),
    staleText: async () => (await import('./stale-text')).staleTextIn(context),
    state: () => stateOf(context),
    kernelName: () => kernelNameOf(context),
    startKernel: async () =>
      (await import('./clean-kernels')).startCleanKernel(context),
    callOwnKernel: async (helper, args) =>
      (await import('./clean-kernels')).callOwnKernel(context, helper, args),
    draw
  };
}

function codeCells({ model }: NotebookDocument): CodeCell[] {
  return model.sharedModel.cells.flatMap((each, index) => {
    const cell = asCode(each);
    if (!cell) {
      return [];
    }
    const outputs = parseOutputs(cell.getOutputs());
    const hasRun =
      cell.executionState !== 'running' &&
      (cell.execution_count !== null || outputs.length > 0);
    return {
      id: cell.id,
      position: index + 1,
      source: cell.source,
      tags: tagsOf(cell),
      executionCount: cell.execution_count ?? undefined,
      outputs: hasRun ? outputs : undefined
    };
  });
}

function tagsOf(cell: ISharedCell): string[] {
  const tags: unknown = cell.getMetadata('tags');
  return Array.isArray(tags) ? tags.filter(tag => typeof tag === 'string') : [];
}

/** Leaves out what JupyterLab writes by itself, such as `language_info` and `collapsed`. */
function stateOf(context: NotebookDocument): string {
  const cells = context.model.sharedModel.cells.map(cell => [
    cell.id,
    cell.cell_type,
    cell.source,
    tagsOf(cell),
    asCode(cell)?.execution_count,
    outputTypes(cell).length
  ]);
  return JSON.stringify([kernelNameOf(context), cells]);
}

function kernelNameOf({ model, sessionContext }: NotebookDocument): string {
  return (
    model.sharedModel.metadata.kernelspec?.name ||
    (sessionContext.specsManager.specs?.default ?? '')
  );
}
