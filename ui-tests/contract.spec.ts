import { CONTRACT } from '../src/workspace/__tests__/notebook-contract';
import { expect, test } from './fixtures';
import { notebookOf } from './harness/notebook';

test('the live notebook keeps the contract of all notebooks', async ({
  sidecell
}) => {
  await sidecell.openNotebook(['']);
  const panel = await sidecell.notebook();
  const notebook = await panel.evaluateHandle(async panel => {
    const core = await window.galata.getPlugin('jupyterlab-sidecell:plugin');
    return core.application.notebooks.of(panel);
  });
  for (const { name, cells, act, expected } of CONTRACT) {
    const fresh = notebookOf(cells).cells.map((cell, at) => ({
      ...cell,
      id: `c${at + 1}`
    }));
    await panel.evaluate(({ content, context: { model } }, fresh) => {
      model.sharedModel.deleteCellRange(0, model.cells.length);
      model.sharedModel.insertCells(0, fresh);
      content.activeCellIndex = 0;
    }, fresh);
    await notebook.evaluate(({ kernel }) =>
      kernel.settled(new AbortController().signal)
    );
    expect.soft(await notebook.evaluate(act), name).toEqual(expected);
  }
});
