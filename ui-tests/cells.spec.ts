import { randomBytes } from 'node:crypto';
import { EVERYTHING, expect, test } from './fixtures';
import { saved, savedSources, validateSaved } from './harness/nbformat';
import { notebookOf } from './harness/notebook';
import { after, call, DONE, results } from './harness/script';

const insert = (source: string, more = {}) =>
  call('insert_cell', { source, ...more });
const edit = (cell_id: string, replace: string) =>
  call('edit_cell', { cell_id, replace });

test.describe('with everything approved', () => {
  test.use({ settings: { autoApprove: EVERYTHING } });

  test('a task stays with its notebook through other tabs, renames and closing', async ({
    page,
    model,
    sidecell
  }) => {
    await sidecell.openNotebook(['other'], { path: 'b.ipynb', kernel: false });
    await sidecell.openNotebook(['first'], {
      path: 'q/a.ipynb',
      kernel: false
    });
    const rename = (from: string, to: string) =>
      page.evaluate(
        ([from, to]) =>
          window.jupyterapp.serviceManager.contents.rename(from, to),
        [from, to]
      );
    const path = 'r/c.ipynb';
    const editor = page.getByRole('textbox').filter({ hasText: 'other' });
    const terminal = page.locator('.jp-Terminal textarea');
    model.script(
      insert('x = 1'),
      after(async () => {
        await sidecell.open('b.ipynb', { kernel: false });
        await editor.click();
      }, insert('y = x + 1')),
      after(async () => {
        await expect(editor).toBeFocused();
        await sidecell.command('terminal:create-new');
        await expect(terminal).toBeFocused();
      }, insert('behind a terminal')),
      after(() => rename('q/a.ipynb', 'q/c.ipynb'), insert('renamed')),
      after(() => rename('q', 'r'), insert('folder renamed')),
      insert('nowhere', { after: 'nope' }),
      after(async () => {
        await expect(terminal).toBeFocused();
        await sidecell.autosaved(path);
        await (await sidecell.notebook(path)).evaluate(it => it.dispose());
      }, insert('closed')),
      after(() => sidecell.open(path, { kernel: false }), insert('reopened')),
      after(async () => {
        const panel = await sidecell.notebook(path);
        await panel.evaluate(it => (it.context.model.readOnly = true));
      }, insert('protected')),
      DONE
    );

    expect((await sidecell.ask('Add cells')).status).toBe('done');

    const cells = await sidecell.cells(path);
    expect(cells.map(cell => cell.source)).toEqual([
      'first',
      'x = 1',
      'y = x + 1',
      'behind a terminal',
      'renamed',
      'folder renamed',
      'reopened'
    ]);
    expect(await sidecell.sources('b.ipynb')).toEqual(['other']);
    const [first, , , , , unknown, closed, , readOnly] = results(model, 9);
    expect(first).toContain(cells[1].id.slice(0, 4));
    expect(unknown).toMatch(/nope[^]*c0/);
    expect(closed).toContain('r/c.ipynb is closed');
    expect(readOnly).toContain('read-only');
  });

  test('someone typing keeps their place, and Ctrl+Z takes back one change at a time', async ({
    page,
    model,
    sidecell
  }) => {
    await sidecell.openNotebook([
      { cell_type: 'markdown', source: '# Title' },
      'a = 1',
      'mine',
      'b = 2'
    ]);
    await page.getByRole('textbox').filter({ hasText: 'mine' }).click();
    await page.keyboard.press('End');
    // In command mode, two of these would delete the cell.
    const typing = <Reply>(reply: Reply) =>
      after(() => page.keyboard.type('d'), reply);
    const editor = page.getByRole('textbox').filter({ hasText: 'mine' });
    model.script(
      insert('top = 0', { after: 'top' }),
      typing(call('execute_cell', { code: 'print(top := 5)' })),
      typing(call('move_cell', { cell_id: 'c1', after: 'c3' })),
      typing(call('delete_cells', { cell_ids: ['c3'] })),
      typing(call('move_cell', { cell_id: 'c2', after: 'top' })),
      after(
        () => expect(editor).toBeFocused(),
        call('edit_cell', { cell_id: 'c2', find: 'mine', replace: '# mine' })
      ),
      typing(DONE)
    );

    await sidecell.ask('Tidy up');

    const rest = ['top = 0', '# Title', 'a = 1', 'print(top := 5)'];
    expect(await sidecell.sources()).toEqual(['# mineddddd', ...rest]);
    await expect(page.getByRole('heading', { name: 'Title' })).toBeVisible();
    await page.keyboard.press('ControlOrMeta+z');
    expect((await sidecell.sources())[0]).toBe('# minedddd');
    await page.keyboard.press('ControlOrMeta+z');
    expect((await sidecell.sources())[0]).toBe('minedddd');
    await sidecell.command('notebook:undo-cell-action');
    expect((await sidecell.sources())[2]).toBe('minedddd');
    await sidecell.command('notebook:undo-cell-action');
    expect(await sidecell.sources()).toContain('b = 2');
  });

  test('in a long notebook full of plots, an edit out of view lasts and a refused one says why', async ({
    page,
    model,
    server,
    sidecell
  }) => {
    const picture = () => randomBytes(300_000).toString('base64');
    const plot = (index: number) => ({
      source: `plot(${index})`,
      outputs: [
        {
          output_type: 'display_data',
          metadata: {},
          data: { 'image/png': picture() }
        }
      ]
    });
    await sidecell.openNotebook(
      [
        'mine',
        { source: 'locked', metadata: { editable: false } },
        { id: 'doomed', source: 'soon gone' },
        {
          cell_type: 'markdown',
          source: `![logo](data:image/png;base64,${picture()})`
        },
        ...Array.from({ length: 30 }, (_, index) => plot(index)),
        ...Array.from({ length: 466 }, (_, index) => `x = ${index}`)
      ],
      { kernel: false }
    );
    const notebook = await sidecell.notebook();
    model.script(
      call('read_notebook'),
      call('read_notebook', { cell_ids: ['c3', 'c12'] }),
      edit('c1', 'unlocked'),
      after(
        () => notebook.evaluate(it => it.model?.sharedModel.deleteCell(2)),
        edit('doomed', 'revived')
      ),
      after(
        () => page.getByRole('textbox').filter({ hasText: 'mine' }).click(),
        edit('c480', 'far = True')
      ),
      DONE
    );

    await sidecell.ask('Fix the typo');

    const [outline, plots, locked, deleted, far] = results(model, 5);
    expect(outline).toContain('plot(12)');
    expect(plots).toMatch(/logo[^]*plot\(8\)[^]*Image/);
    expect(model.requests.at(-1)?.text).not.toMatch(/[\w+/]{200}/);
    expect(locked).toMatch(/read-only|not editable|locked/);
    expect(deleted).toMatch(/no cell/i);
    expect(far).toContain('far = True');
    await sidecell.autosaved();
    expect(savedSources(server)).toContain('far = True');
    await page.keyboard.press('End');
    await page.keyboard.type(' too');
    await sidecell.save();
    await sidecell.reload();
    const sources = await sidecell.sources();
    expect(sources.slice(0, 2)).toEqual(['mine too', 'locked']);
    expect(sources[479]).toBe('far = True');
  });

  test('another notebook is made and filled in the background, and saved as valid nbformat', async ({
    page,
    model,
    server,
    sidecell
  }) => {
    await sidecell.openNotebook(['"mine"']);
    const notebook = 'new/report.ipynb';
    model.script(
      call('write_file', { path: 'notebook.ipynb', content: '{}' }),
      after(
        () => sidecell.panel.getByRole('textbox').focus(),
        call('create_notebook', { path: notebook })
      ),
      insert('# Report', { cell_type: 'markdown', notebook }),
      insert('as is', { cell_type: 'raw', notebook }),
      call('execute_cell', { code: '6 * 7', notebook }),
      DONE
    );

    await sidecell.ask('Write a report');

    expect(results(model, 5)[0]).toMatch(/edit_cell|cell tools/);
    await expect(sidecell.panel.getByRole('textbox')).toBeFocused();
    await sidecell.autosaved(notebook);
    expect(saved(server, notebook).cells).toMatchObject([
      { cell_type: 'markdown' },
      { cell_type: 'raw' },
      { execution_count: 1, outputs: [{ data: { 'text/plain': '42' } }] }
    ]);
    validateSaved(server, notebook, 'notebook.ipynb');
    await page.getByRole('textbox').filter({ hasText: 'mine' }).click();
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(page.locator('.jp-OutputArea:visible')).toContainText('mine');
  });

  test('a card opens its cell wherever that now is, or says that it is gone', async ({
    page,
    model,
    server,
    sidecell
  }) => {
    const old = notebookOf([{ id: undefined, source: 'old = 1' }]);
    server.write('old.ipynb', { ...old, nbformat_minor: 4 });
    const filler = Array.from({ length: 40 }, (_, index) => `x = ${index}`);
    await sidecell.openNotebook(filler, { kernel: false });
    const target = page.locator('.jp-Cell').filter({ hasText: 'target = 1' });
    const links = sidecell.panel.getByRole('button', {
      name: 'Go to the cell'
    });
    const notebook = 'old.ipynb';
    model.script(
      insert('target = 1'),
      after(
        () => expect(target).toBeInViewport(),
        call('read_notebook', { notebook })
      ),
      async () => {
        const [{ id }] = await sidecell.cells(notebook);
        return call('read_notebook', { notebook, cell_ids: [id] });
      },
      DONE
    );
    await sidecell.ask('Add a cell');
    await sidecell.autosaved();
    await sidecell.open('notebook.ipynb', { kernel: false });
    await sidecell.command('notebook:insert-cell-above');
    await sidecell.command('notebook:insert-cell-above');
    await expect(target).not.toBeInViewport();

    await links.last().click();
    await expect(page.locator('.jp-Cell.jp-mod-active:visible')).toContainText(
      'old = 1'
    );
    await sidecell.open('notebook.ipynb', { kernel: false });
    await links.first().click();
    await expect(target).toBeInViewport();
    await expect(target).toHaveClass(/jp-mod-active/);

    await sidecell.save();
    await sidecell.reload();
    await sidecell.command('sidecell:open');
    await links.last().click();
    await expect(sidecell.panel).toContainText('cannot be found');
    expect(saved(server, notebook).nbformat_minor).toBe(4);
  });
});

test('a proposal is not written, and never replaces what the user has typed since', async ({
  page,
  model,
  server,
  sidecell
}) => {
  await sidecell.openNotebook(['rate = 0.1'], { kernel: false });
  const button = (name: string) =>
    sidecell.panel.getByRole('button', { name, exact: true });
  model.script(edit('c0', 'rate = 0.1  # yearly'), insert('extra = 1'), DONE);

  const turn = sidecell.ask('Comment the rate');
  await expect(button('Approve')).toBeVisible();
  await sidecell.save();
  expect(savedSources(server)).toEqual(['rate = 0.1']);
  await page.locator('.jp-Notebook').getByRole('textbox').fill('rate = 0.25');
  await button('Propose again').click();
  await expect(sidecell.panel).toContainText('extra = 1');
  await button('Reject…').click();
  await button('Reject').click();
  await turn;

  expect(model.requests[1]?.text).toContain('rate = 0.25');
  expect(await sidecell.sources()).toEqual(['rate = 0.25']);
});
