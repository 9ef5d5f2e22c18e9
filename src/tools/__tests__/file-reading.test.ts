import { displayed, MemoryWorkspace } from '../../workspace/__tests__/memory';
import { countTokens } from '../../base/budget';
import { listFiles } from '../read/list-files';
import { readFile } from '../read/read-file';
import { searchFiles } from '../read/search-files';
import { displayImage } from '../visualization/display-image';
import { callTool } from './harness';

const inQ3 = files => ({
  workspace: new MemoryWorkspace([], { path: 'q3/report.ipynb', files })
});
const numbered = count =>
  Array.from({ length: count }, (_, n) => `row ${n + 1}, a few more words`);

async function textOf(tool, args, files, budget = 4000) {
  const { text } = await callTool(tool, args, { ...inQ3(files), budget });
  expect(countTokens(text)).toBeLessThanOrEqual(budget);
  return text;
}

describe('read_file', () => {
  it("reads from the notebook's folder and states the resolved path", async () => {
    const files = { 'q3/data/a.csv': 'x\r\ny\r\n' };
    expect(await textOf(readFile, { path: 'data\\a.csv' }, files)).toBe(
      'data/a.csv (q3/data/a.csv from the server root), lines 1-2 of 2:\nx\ny'
    );
  });

  it('names an encoding other than UTF-8', async () => {
    const { workspace } = inQ3({ 'q3/a.csv': '£5' });
    workspace.files.readFrom = async () => ({
      lines: ['£5'],
      more: false,
      encoding: 'cp1252'
    });
    const { text } = await callTool(readFile, { path: 'a.csv' }, { workspace });

    expect(text).toMatch(/, read as cp1252, lines 1-1 of 1:\n£5$/);
  });

  it('suggests the right path for one given from the root', async () => {
    await expect(
      textOf(readFile, { path: 'q3/a.py' }, { 'q3/a.py': '' })
    ).rejects.toThrow('Did you mean a.py?');
  });

  it.each([
    ['2-3', 'b\nc'],
    ['3-', 'c\nd'],
    [3, 'c\nd'],
    [[2, 3], 'b\nc'],
    ['0:1', 'a'],
    ['4-99', 'd']
  ])('reads the lines %j', async (lines, expected) => {
    const files = { 'q3/a': 'a\nb\nc\nd' };
    const text = await textOf(readFile, { path: 'a', lines }, files);
    expect(text.split(':\n')[1]).toBe(expected);
  });

  it.each([
    ['3-1', 'one range'],
    ['1-2,4-5', 'one range'],
    ['9-', 'ends at line 1']
  ])('explains why it cannot read the lines %j', async (lines, reason) => {
    await expect(
      textOf(readFile, { path: 'a', lines }, { 'q3/a': 'a' })
    ).rejects.toThrow(reason);
  });

  it('shows every line exactly once to a model that follows the paging', async () => {
    const rows = numbered(500);
    const files = { 'q3/a': rows.join('\n') };
    const shown = [];
    let lines = '';
    do {
      const text = await textOf(readFile, { path: 'a', lines }, files, 1000);
      shown.push(...text.match(/^row .*/gm));
      lines = /lines="(.*)"/.exec(text)?.[1];
    } while (lines);
    expect(shown.sort()).toEqual(rows.sort());
  });

  it('cuts one endless line', async () => {
    const files = { 'q3/a.json': '[1,2],'.repeat(50_000) };
    expect(await textOf(readFile, { path: 'a.json' }, files)).toContain(
      'use code to see all of this line'
    );
  });

  it('pages through a huge file without reading it whole', async () => {
    const files = { 'q3/big.log': numbered(90_000).join('\n') };
    const read = lines => textOf(readFile, { path: 'big.log', lines }, files);
    expect(await read('70000-70001')).toMatch(
      /2.4 MB, lines 70000-70001:\nrow 70000.*\nrow 70001.*\n.*lines="70002-"/
    );
    expect(await read('90000')).toMatch(/row 90000.*\n\[End of the file\]/);
  });

  it.each([
    [
      'a.py',
      'RATE = 1\nclass A:\n    """\n    def quoted():\n    """\n    async def f(x):',
      '1: RATE = 1\n2: class A:\n6:     async def f(x):'
    ],
    ['a.R', 'x <- 1\nfit.all <- function(d) {', '2: fit.all <- function(d) {'],
    ['a.md', '# A\n```sh\n# comment\n```\n## B', '1: # A\n5: ## B']
  ])('outlines %s', async (path, source, outline) => {
    const files = { [`q3/${path}`]: source };
    const text = await textOf(readFile, { path, outline: true }, files);
    expect(text.split('Outline by line:\n')[1]).toBe(outline);
  });

  it('shows a notebook as cells, without encoded data', async () => {
    const png = 'iVBORw0KGgo1'.repeat(300_000);
    const cells = [
      { cell_type: 'markdown', source: `![](data:image/png;base64,${png})` },
      {
        id: 'plot',
        cell_type: 'code',
        execution_count: 2,
        source: ['x = 1\n', 'plot(x)'],
        outputs: [displayed({ 'image/png': png })]
      }
    ];
    const files = {
      'q3/b.ipynb': JSON.stringify({ cells }),
      'q3/c.ipynb': '{'
    };
    const text = await textOf(readFile, { path: 'b.ipynb' }, files);
    expect(text).toContain('--- cell number 1 (markdown)');
    expect(text).toContain('--- cell plot (code [2])\nx = 1\nplot(x)');
    expect(text).not.toContain('iVBOR');
    await expect(textOf(readFile, { path: 'c.ipynb' }, files)).rejects.toThrow(
      'not a notebook'
    );
  });
});

describe('list_files', () => {
  const many = Object.fromEntries(
    numbered(900).map((_, n) => [`q3/raw/day${n}.csv`, ''])
  );

  it('opens small folders and counts large ones', async () => {
    const files = { ...many, 'q3/src/a.py': 'x'.repeat(2048), 'q3/b.md': 'b' };
    expect((await textOf(listFiles, {}, files)).split('\n')).toEqual([
      '. (q3 from the server root), without ignored files:',
      'b.md (1 B)',
      'raw/ (900 inside)',
      'src/',
      'src/a.py (2.0 KB)'
    ]);
  });

  it('pages through a large folder', async () => {
    const first = await textOf(listFiles, { path: 'raw' }, many);
    const offset = Number(/offset=(\d+)/.exec(first)[1]);
    const second = await textOf(listFiles, { path: 'raw', offset }, many);
    expect(first).toContain(`raw/day${offset - 1}.csv`);
    expect(second.split('\n')[1]).toBe(`raw/day${offset}.csv (0 B)`);
  });
});

describe('search_files', () => {
  it('gives paths that the other tools take, within the budget', async () => {
    const files = { 'lib/a.txt': numbered(2000).join('\n') };
    const text = await textOf(
      searchFiles,
      { pattern: 'row', path: '..' },
      files
    );
    expect(text).toContain('\n../lib/a.txt:2: row 2,');
    expect(text).toMatch(/only the first \d+ are shown/);
  });

  it('names cells, and does not pass off a cut search as complete', async () => {
    const context = inQ3({});
    const cell = { position: 2, id: 'load' };
    context.workspace.files.search = async () => ({
      matches: [{ path: 'b.ipynb', cell, line: 3, text: 'x' }],
      cut: 'time',
      withheld: [],
      unread: ['broken.ipynb']
    });
    const { text } = await callTool(searchFiles, { pattern: 'x' }, context);
    expect(text).toMatch(
      /b.ipynb cell load line 3: x\n.*time limit.*\n.*broken.ipynb/
    );
  });
});

describe('display_image', () => {
  const args = { path: 'a.png' };

  it('shows the image, and tells a model without vision that it has not seen it', async () => {
    const context = inQ3({ 'q3/a.png': 'AAAA' });
    const blind = await callTool(displayImage, args, context);
    const seeing = await callTool(displayImage, args, {
      ...context,
      vision: true
    });
    expect(blind.images).toEqual([{ mimeType: 'image/png', base64: 'AAAA' }]);
    expect(blind.text).toContain('You cannot see');
    expect(seeing.text).not.toContain('You cannot see');
  });

  it('refuses an image that does not decode', async () => {
    const context = inQ3({ 'q3/a.png': 'AAAA' });
    context.workspace.fitImage = () => Promise.reject(new Error());
    await expect(callTool(displayImage, args, context)).rejects.toThrow(
      'damaged'
    );
  });
});
