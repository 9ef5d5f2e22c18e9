import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'gpt-tokenizer';
import { expect, test } from './fixtures';
import { saved, validateSaved } from './harness/nbformat';
import { call, DONE } from './harness/script';

const CORPUS = process.env.SIDECELL_CORPUS;
const ADDED = '\n# edited';

test.use({ settings: { autoApprove: ['read', 'edit'] } });
test.skip(!CORPUS, 'SIDECELL_CORPUS does not name a folder of test data.');

interface StoredCell {
  id?: string;
  metadata: { collapsed?: boolean; jupyter?: object };
}

/** A cell as JupyterLab itself leaves it: on opening a file, it mirrors `collapsed` under `jupyter`. */
function asOpened({ metadata, ...cell }: StoredCell) {
  const { collapsed, jupyter } = metadata;
  const mirror = collapsed !== undefined && {
    jupyter: { ...jupyter, outputs_hidden: collapsed }
  };
  return {
    id: expect.any(String),
    ...cell,
    metadata: { ...metadata, ...mirror }
  };
}

test("other people's notebooks are described within the budget, and an edit changes nothing else", async ({
  model,
  server,
  sidecell
}) => {
  test.slow();
  const folder = join(CORPUS ?? '', 'notebooks');
  const names = readdirSync(folder).filter(name => name.endsWith('.ipynb'));
  expect(names).not.toEqual([]);
  for (const path of names) {
    await test.step(path, async () => {
      server.write(path, readFileSync(join(folder, path)));
      const before = saved(server, path);
      await sidecell.open(path, { kernel: false });
      const [{ id, source }] = await sidecell.cells(path);
      model.script(
        call('edit_cell', { cell_id: id, replace: source + ADDED }),
        DONE
      );

      await sidecell.ask('Edit the first cell', { path });

      const overview = /<notebook>[^]*<\/notebook>/.exec(
        model.requests.at(-2)?.last ?? ''
      )?.[0];
      expect(overview).toContain(`${before.cells.length} cells`);
      const limit = overview?.includes('\nOutline:\n') ? 2000 : 8000;
      expect(encode(overview ?? '').length).toBeLessThanOrEqual(limit);
      before.cells[0].source += ADDED;
      await sidecell.autosaved(path);
      const after = saved(server, path);
      expect.soft(after.nbformat_minor).toBe(5);
      expect.soft(after.metadata).toEqual(before.metadata);
      expect.soft(after.cells).toEqual(before.cells.map(asOpened));
      await (await sidecell.notebook(path)).evaluate(it => it.dispose());
    });
  }
  validateSaved(server, ...names);
});

test("other people's notebooks get no stale mark from running @slow", async ({
  server,
  sidecell
}) => {
  test.slow();
  const folder = join(CORPUS ?? '', 'notebooks');
  const index = JSON.parse(readFileSync(join(folder, 'index.json'), 'utf8'));
  const runnable = index.notebooks.filter(
    it => it.offline_run.status !== 'not_run'
  );
  expect(runnable).not.toEqual([]);
  for (const { file } of runnable) {
    server.write(file, readFileSync(join(folder, file)));
    await sidecell.open(file);
    const panel = await sidecell.notebook(file);
    const found = await panel.evaluate(async panel => {
      const core = await window.galata.getPlugin('jupyterlab-sidecell:plugin');
      const notebook = await core.application.notebooks.of(panel);
      const signal = new AbortController().signal;
      await notebook.kernel.settled(signal);
      await notebook.kernel.call('bindings.names', {}, signal);
      const stale = [];
      for (let pass = 0; pass < 2; pass++) {
        for (const { id, type } of notebook.cells()) {
          await (type === 'code' && notebook.runCell(id).done);
        }
        stale.push(...(await notebook.dataflow()).stale.values());
      }
      const { nodes } = (await notebook.dataflow()).graph;
      return { stale, observed: nodes.some(node => node.run?.observed) };
    });
    expect.soft(found, file).toEqual({ stale: [], observed: true });
    await panel.evaluate(async it => {
      await it.sessionContext.shutdown();
      it.dispose();
    });
  }
});
