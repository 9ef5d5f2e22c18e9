import fc from 'fast-check';
import { protocolNamed } from '..';
import { SHOWN_ONLY } from '../blocks/placement';

const blocks = protocolNamed('blocks', 'python');

async function decode(chunks, placement = {}) {
  async function* events() {
    yield* chunks.map(text => ({ type: 'text', text }));
  }
  const reply = { text: '', calls: [] };
  const rules = { ...SHOWN_ONLY, use: 'run', ...placement };
  for await (const event of blocks.decode(events(), [], rules)) {
    if (event.type === 'text') {
      reply.text += event.text;
    } else if (event.type === 'call') {
      reply.calls.push([event.call.name, JSON.parse(event.call.arguments)]);
    }
  }
  return reply;
}

it.each([
  ['```py\r\na = 1\r\n```', 'a = 1'],
  ['1. Do:\n   ```Python\n   if a:\n       b\n   ```', 'if a:\n    b'],
  ['~~~python\ns = """\n```\n"""\n~~~', 's = """\n```\n"""'],
  ['```python\na = 1', 'a = 1'],
  ['```python\n# cell values by region\na\n```', '# cell values by region\na']
])('reads the cell in %j', async (reply, code) => {
  expect((await decode([reply])).calls).toEqual([['execute_cell', { code }]]);
});

describe('the fix of a failing cell', () => {
  const source =
    'import pd\nd = pd.read(f)\n\nfor c in d:\n    n = d.sum(\n        Bad)\n    show(n, c)\nsave(d)';
  const mended = source.replace('\n        Bad', 'good');

  it.each([
    ['the whole cell', mended, mended],
    ['only its statement', 'n = d.sum(good)', mended],
    ['its loop', 'for c in d:\n    n = d.sum(good)\n    show(n, c)', mended],
    ['only an import', 'import Bad', `import Bad\n${source}`],
    ['other code', 'print(1)', 'print(1)']
  ])('may be %s', async (_, fix, replace) => {
    const targets = [{ id: 'c1', type: 'code', source, failingLine: 6 }];
    const { calls } = await decode([`\`\`\`python\n${fix}\n\`\`\``], {
      targets
    });
    expect(calls).toEqual([
      ['edit_cell', { cell_id: 'c1', replace, run: true }]
    ]);
  });
});

it('shows an output without the noise of floats', () => {
  const text = '24.599999999999998 0.30000000000000004 1.000000001';
  const messages = [{ role: 'tool', text, images: [] }];
  expect(blocks.encode({ messages }).messages[0].text).toContain(
    '24.6 0.3 1.000000001'
  );
});

it("presents a subtask's answer as its result", async () => {
  expect((await decode(['It rose.'], { subtask: true })).calls).toEqual([
    ['attempt_completion', { result: 'It rose.' }]
  ]);
});

it('reads back any cell that it wrote, however the reply is split', async () => {
  const line = fc.constantFrom(
    'a = 1',
    '    b',
    '```',
    '````py',
    '~~~',
    '',
    '</output>'
  );
  const code = fc.array(line).map(lines => ['x', ...lines, 'y'].join('\n'));
  await fc.assert(
    fc.asyncProperty(
      code,
      fc.integer({ min: 1, max: 9 }),
      async (code, size) => {
        const calls = [
          { id: 'a', name: 'execute_cell', arguments: JSON.stringify({ code }) }
        ];
        const messages = [{ role: 'assistant', text: 'So `x`:', calls }];
        const [{ text }] = blocks.encode({
          system: '',
          tools: [],
          messages
        }).messages;
        expect(
          await decode(text.match(new RegExp(`[^]{1,${size}}`, 'g')))
        ).toEqual({
          text: 'So `x`:\n\n',
          calls: [['execute_cell', { code }]]
        });
      }
    ),
    { seed: 1, numRuns: 60 }
  );
});
