import { MemoryWorkspace } from '../../workspace/__tests__/memory';
import { countTokens } from '../../base/budget';
import { fetchUrl } from '../browser/fetch-url';
import { htmlToMarkdown } from '../../describe/html';
import { executeCommand } from '../execute/execute-command';
import { callTool, prepare } from './harness';

describe('execute_command', () => {
  async function run(end, workspace = new MemoryWorkspace()) {
    const reports = [];
    workspace.shell.results.set('make', end);
    const result = await callTool(
      executeCommand,
      { command: 'make' },
      { workspace },
      { report: progress => reports.push(progress) }
    );
    return { ...result, reports };
  }

  it('shows its output as it comes, and fails with its exit code', async () => {
    expect(await run({ exitCode: 2, output: 'No rule\n' })).toMatchObject({
      proposal: { code: 'make' },
      reports: [{ output: 'No rule\n' }],
      text: 'Exit code 2.\nNo rule',
      failed: true
    });
  });

  it('keeps both ends of a long output, the time limit and a warning', async () => {
    const output = `first\n${'a line\n'.repeat(9000)}last`;
    const { text } = await run({
      exitCode: null,
      output,
      dropped: 70,
      warning: 'Remote.'
    });
    expect(text).toMatch(
      /time limit.*\nRemote.\nfirst[^]*left out; 70 more[^]*last$/
    );
    expect(countTokens(text)).toBeLessThanOrEqual(4000);
  });

  it('asks a free kernel where it runs, and does not wait for a busy one', async () => {
    const workspace = new MemoryWorkspace();
    const place = { executable: '/env/bin/python', host: 'here' };
    workspace.kernel.helpers['interpreter.locate'] = () => place;
    await run({ exitCode: 0, output: '' }, workspace);
    expect(workspace.shell.interpreter).toEqual(place);
    workspace.kernel.status = 'busy';
    const { failed } = await run({ exitCode: 0, output: '' }, workspace);
    expect([failed, workspace.shell.interpreter]).toEqual([false, undefined]);
  });
});

describe('fetch_url', () => {
  const url = 'https://docs.test/guide';

  function fetchFrom(page, offset = 0) {
    const workspace = new MemoryWorkspace();
    const usual = { kind: 'page', url, html: false, complete: true };
    workspace.web.pages.set(url, { ...usual, ...page });
    return callTool(fetchUrl, { url, offset }, { workspace });
  }

  it('is approved site by site, showing the whole URL', async () => {
    expect(
      await prepare(fetchUrl, { url: 'WWW.Docs.test/a?q=1#b' })
    ).toMatchObject({
      scope: 'docs.test',
      detail: '`https://www.docs.test/a?q=1`'
    });
  });

  it.each(['file:///a.txt', 'https://docs.test@other.test/', 'two words'])(
    'refuses %s',
    given => expect(prepare(fetchUrl, { url: given })).rejects.toThrow('URL')
  );

  it('leaves a redirect to another site for a call of its own', async () => {
    const { text } = await fetchFrom({
      kind: 'redirect',
      url: 'https://other.test/'
    });
    expect(text).toContain('fetch https://other.test/');
  });

  it('pages without a gap, and marks a download that was cut', async () => {
    const text = Array.from({ length: 1500 }, (_, n) => `line ${n}`).join('\n');
    const lines = [];
    let result;
    for (let offset = 0; offset >= 0;) {
      result = await fetchFrom({ text, complete: false }, offset);
      expect(countTokens(result.text)).toBeLessThanOrEqual(4000);
      lines.push(...result.text.match(/^line .*/gm));
      offset = Number(/offset=(\d+)/.exec(result.text)?.[1]);
    }
    expect(lines.join('\n')).toBe(text);
    expect(result.text).toContain('over the size limit');
  });

  it('says where it stops converting a page of too many elements', () => {
    const html = `<p>first<!-- ${'<b'.repeat(40_000)} --><p>last`;
    expect(htmlToMarkdown(html, { base: url })).toMatch(
      /^first\n\n.*too large/
    );
  });

  it('turns the main part of a page into Markdown', () => {
    const html = `<!doctype html><html><head><title>Guide</title><style>p {}</style></head><body>
      <div>Cookie banner</div>
      <main><nav>Menu</nav><script>track()</script>
        <h1>read_csv<a href="#top">¶</a></h1>
        <p>See <a href="../api?x=1">the API</a> <a href="javascript:go()">now</a>.
          <img src="data:image/png;base64,AAAA" alt="A plot"></p>
        <pre><span>if</span> a &lt; b:\n    pass\n</pre>
        <ol start="3"><li>Load<ul><li>CSV</li></ul></li><li>Plot</li></ol>
        <table><tr><th>Name</th><th>Note</th><th>Type</th></tr>
          <tr><td>sep</td><td></td><td><p>str | None</p></td></tr></table>
      </main></body></html>`;
    expect(htmlToMarkdown(html, { base: 'https://docs.test/a/b/' })).toBe(
      [
        'Title: Guide',
        '# read_csv',
        'See [the API](https://docs.test/a/api?x=1) now. (Image: A plot)',
        '```\nif a < b:\n    pass\n```',
        '3. Load\n   - CSV\n4. Plot',
        '| Name | Note | Type |\n| --- | --- | --- |\n| sep |  | str \\| None |'
      ].join('\n\n')
    );
  });
});
