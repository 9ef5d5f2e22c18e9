import { ISharedCell } from '@jupyter/ydoc';
import { isCodeCellModel } from '@jupyterlab/cells';
import { IDocumentManager } from '@jupyterlab/docmanager';
import { NotebookPanel } from '@jupyterlab/notebook';
import { parseOutputs } from '../../notebook/output';
import { CodeCell } from '../../verify/report';
import { Verifier } from '../../verify/verifier';

type NotebookContext = NotebookPanel['context'];

const verifiers = new WeakMap<NotebookContext, Verifier>();

/** A document's verifier, which all of its views share. Closing the last one stops it. */
export function verifierOf(context: NotebookContext): Verifier {
  const verifier = verifiers.get(context) ?? create(context);
  verifiers.set(context, verifier);
  return verifier;
}

function create(context: NotebookContext): Verifier {
  const verifier = new Verifier({
    cells: () => codeCells(context),
    state: () => stateOf(context),
    kernelName: () => kernelNameOf(context),
    startKernel: async () =>
      (await import('./kernels')).startCleanKernel(context),
    callOwnKernel: async (helper, args) =>
      (await import('./kernels')).callOwnKernel(context, helper, args),
    draw: async image => (await import('./draw')).draw(image)
  });
  context.model.contentChanged.connect(() => verifier.noticeChange());
  context.disposed.connect(() => verifier.stop());
  return verifier;
}

function codeCells({ model }: NotebookContext): CodeCell[] {
  return Array.from(model.cells).flatMap((cell, index) => {
    if (!isCodeCellModel(cell)) {
      return [];
    }
    const { id, sharedModel, executionCount, executionState } = cell;
    const outputs = parseOutputs(sharedModel.getOutputs());
    const hasRun =
      executionState !== 'running' &&
      (executionCount !== null || outputs.length > 0);
    return {
      id,
      position: index + 1,
      source: sharedModel.source,
      tags: tagsOf(sharedModel),
      executionCount: executionCount ?? undefined,
      outputs: hasRun ? outputs : undefined
    };
  });
}

function tagsOf(cell: ISharedCell): string[] {
  const tags: unknown = cell.getMetadata('tags');
  return Array.isArray(tags) ? tags.filter(tag => typeof tag === 'string') : [];
}

/** Leaves out what JupyterLab writes by itself, such as `language_info` and `collapsed`. */
function stateOf(context: NotebookContext): string {
  const cells = Array.from(context.model.cells, cell => [
    cell.id,
    cell.type,
    cell.sharedModel.source,
    tagsOf(cell.sharedModel),
    isCodeCellModel(cell) && [cell.executionCount, cell.outputs.length]
  ]);
  return JSON.stringify([kernelNameOf(context), cells]);
}

function kernelNameOf({ model, sessionContext }: NotebookContext): string {
  return (
    model.defaultKernelName ||
    (sessionContext.specsManager.specs?.default ?? '')
  );
}

/** The tab of a notebook, if it is open. */
export function panelAt(
  documents: IDocumentManager,
  path: string
): NotebookPanel | undefined {
  const widget = documents.findWidget(path, 'Notebook');
  return widget instanceof NotebookPanel ? widget : undefined;
}

export function verifierAt(
  documents: IDocumentManager,
  path: string
): Verifier | undefined {
  const panel = panelAt(documents, path);
  return panel && verifierOf(panel.context);
}
