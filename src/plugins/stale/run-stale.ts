import { ISessionContextDialogs, Notification } from '@jupyterlab/apputils';
import { NotebookActions, NotebookPanel } from '@jupyterlab/notebook';
import { messageOf } from '../../base/errors';
import { boundIn, freshDataflow } from '../../staleness/bound';
import { reloadModules } from '../../staleness/modules';
import type { Notebook } from '../../workspace/workspace';
import type { Application } from '../core/services';

export async function runStale(
  panel: NotebookPanel,
  { notebooks, trans, translator }: Application,
  dialogs: ISessionContextDialogs | null
): Promise<void> {
  const { content, sessionContext } = panel;
  const notebook = await notebooks.of(panel);
  const plan = async (): Promise<Set<string>> => {
    const isBound = await boundIn(
      notebook.kernel,
      new AbortController().signal
    );
    return new Set((await notebook.dataflow()).toRefresh(isBound));
  };
  const run = (ids: Set<string>): Promise<boolean> =>
    NotebookActions.runCells(
      content,
      content.widgets.filter(cell => ids.has(cell.model.id)),
      sessionContext,
      dialogs ?? undefined,
      translator
    );
  if (!(await reloaded(notebook))) {
    return;
  }
  const ids = await plan();
  if (ids.size === 0) {
    const texts = (await notebook.staleText()).length;
    const message =
      texts > 0
        ? trans._n(
            'No code is stale, but %1 Markdown cell has figures that are out of date.',
            'No code is stale, but %1 Markdown cells have figures that are out of date.',
            texts
          )
        : trans.__('No cell is stale.');
    Notification.info(message, { autoClose: 3000 });
  } else if (await run(ids)) {
    // A cell's first observed run may show that its unobserved one had changed its input too.
    const { stale } = await notebook.dataflow();
    if ([...stale.values()].some(({ kind }) => kind === 'repeated')) {
      await run(await plan());
    }
  }
}

/** Reloads the user's modules that have changed. False if one fails, which the user is told. */
async function reloaded(notebook: Notebook): Promise<boolean> {
  const { signal } = new AbortController();
  try {
    const { outdated, graph } = await freshDataflow(notebook, signal);
    if (outdated.length > 0) {
      await reloadModules(notebook.kernel, graph, signal);
    }
    return true;
  } catch (error) {
    Notification.error(messageOf(error), { autoClose: false });
    return false;
  }
}
