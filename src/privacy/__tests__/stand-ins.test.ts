import { cutMiddle } from '../../base/budget';
import { TOOLS } from '../../tools';
import { callTool } from '../../tools/__tests__/harness';
import { MemoryWorkspace } from '../../workspace/__tests__/memory';
import { maskText } from '../secrets';
import { PRIVATE_SOURCE, standInFor, TYPED_PASSWORD } from '../stand-ins';

const DATA = 'Ab1+'.repeat(100);
const SOURCE = `password = "tiger"\nlogo = "${DATA}"\nclient("known-to-server")\nn = 1`;
const RESTORABLE = [
  ['tiger', standInFor('secret', 'tiger')],
  [DATA, standInFor('base64', DATA)],
  ['known-to-server', standInFor('secret', 'known-to-server')]
];
const UNRESTORABLE = [
  standInFor('secret', 'from another cell'),
  standInFor('private', 'pay = 4711'),
  '[secret 000000]',
  '[base64 1: 400 characters]',
  '[redacted key]',
  TYPED_PASSWORD,
  PRIVATE_SOURCE,
  /\[….*/.exec(cutMiddle('word '.repeat(500), 50))[0]
];

function setUp() {
  const workspace = new MemoryWorkspace([SOURCE], {
    files: { 'a.py': SOURCE }
  });
  return {
    workspace,
    call: (name, args) =>
      callTool(
        TOOLS.find(tool => tool.name === name),
        args,
        { workspace }
      ),
    texts: () => [
      ...workspace.own.sources(),
      ...workspace.files.contents.values()
    ]
  };
}

it('hides base64 but not DNA', () => {
  expect(maskText(`${DATA} ${'ACGT'.repeat(100)}`)).toMatch(
    /^\[base64 \w+: 400 characters\] ACGT/
  );
});

it.each(RESTORABLE)('puts %.15s back into an edit', async (real, standIn) => {
  const { call, texts } = setUp();
  const edit = { find: `"${standIn}"`, replace: `str("${standIn}")` };
  await call('edit_file', { path: 'a.py', ...edit });
  await call('edit_cell', { cell_id: 'c1', ...edit });
  const edited = SOURCE.replace(`"${real}"`, `str("${real}")`);
  expect(texts()).toEqual([edited, edited]);
  await call('edit_cell', { cell_id: 'c1', replace: `x = "${standIn}"` });
  expect(texts()[0]).toBe(`x = "${real}"`);
});

it.each(UNRESTORABLE)('never writes or runs %s', async standIn => {
  const { call, texts, workspace } = setUp();
  const text = `x = "${standIn}"`;
  const attempts = [
    ['edit_cell', { cell_id: 'c1', replace: text }],
    ['edit_cell', { cell_id: 'c1', find: 'n = 1', replace: text }],
    ['edit_cell', { cell_id: 'c1', cell_type: 'raw', replace: text }],
    ['insert_cell', { source: text }],
    ['execute_cell', { code: text }],
    ['execute_cell', { code: text, scratch: true }],
    ['execute_command', { command: `echo '${text}' > a.py` }],
    ['edit_file', { path: 'a.py', find: 'n = 1', replace: text }],
    ['write_file', { path: 'b.py', content: text }]
  ];
  for (const [name, args] of attempts) {
    await expect(call(name, args)).rejects.toThrow('stands for text');
  }
  expect(texts()).toEqual([SOURCE, SOURCE]);
  expect(workspace.kernel.ran).toEqual([]);
});

it.each(['secret', '400 characters', '= "[base64'])(
  'does not let an edit of %s break a stand-in',
  async find => {
    await expect(
      setUp().call('edit_cell', { cell_id: 'c1', find, replace: 'x' })
    ).rejects.toThrow('does not match');
  }
);

it('lets a cell keep text that only looks like a stand-in', async () => {
  const { call, texts, workspace } = setUp();
  workspace.own.list[0].source = 'MASK = "[redacted key]"';
  await call('edit_cell', { cell_id: 'c1', cell_type: 'raw' });
  expect(texts()[0]).toBe('MASK = "[redacted key]"');
});
