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

      const picture = /<notebook>[^]*<\/notebook>/.exec(
        model.requests.at(-2)?.last ?? ''
      )?.[0];
      expect(picture).toContain(`${before.cells.length} cells`);
      expect(encode(picture ?? '').length).toBeLessThanOrEqual(2000);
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
