import { Seen } from '../../task/seen';
import { MemoryWorkspace } from '../../workspace/__tests__/memory';
import { TOOLS } from '..';
import { callTool, prepare } from './harness';

const tool = name => TOOLS.find(it => it.name === name);

function setUp() {
  const files = {
    '.dbt/profiles.yml': 'planted',
    '.dbt/old.ipynb': '{}',
    'pay.csv': 'planted',
    'sales.csv': 'public'
  };
  const cells = [{ source: 'pay = read("data/../pay.csv")', private: true }];
  const workspace = new MemoryWorkspace(cells, { files });
  workspace.others.set('.dbt/old.ipynb', new MemoryWorkspace(['planted']).own);
  return { workspace, seen: new Seen([]) };
}

const READS = [
  ['read_file', {}],
  ['read_dataframe', {}],
  ['display_image', {}],
  ['search_files', { pattern: 'a' }]
];

it.each(READS)(
  '%s asks by path, unless the file is open to it',
  async (name, args) => {
    const caution = async path =>
      (await prepare(tool(name), { ...args, path }, setUp())).caution;
    expect(await caution('.dbt/profiles.yml')).toContain('/.dbt/profiles.yml');
    expect(await caution('pay.csv')).toContain('private data uses pay.csv');
    expect(await caution('sales.csv')).toBeUndefined();
  }
);

it.each([
  ['list_files', { path: '.dbt' }],
  ['read_notebook', { notebook: '.dbt/old.ipynb' }]
])('%s asks about %j', async (name, args) => {
  expect((await prepare(tool(name), args, setUp())).caution).toContain('.dbt');
});

it('a search of the folder leaves such files out', async () => {
  const { text } = await callTool(
    tool('search_files'),
    { pattern: 'p' },
    setUp()
  );
  expect(text).toMatch(/: 1\nsales.csv:1: public\n.*consent: 2, such as .dbt/);
});

it.each([
  ['edit_file', { path: '.dbt/profiles.yml', find: 'x', replace: 'y' }],
  ['read_dataframe', { path: 'pay.csv', variable: 'df' }],
  [
    'edit_cell',
    { notebook: '.dbt/old.ipynb', cell_id: 'c1', find: 'x', replace: 'y' }
  ],
  ['inspect_variables', { notebook: '.dbt/old.ipynb' }]
])(
  '%s does not quote a file that nobody was asked about',
  async (name, args) => {
    await expect(prepare(tool(name), args, setUp())).rejects.toThrow(
      'The user must agree'
    );
  }
);

it('asks once in a task', async () => {
  const context = setUp();
  const args = { notebook: '.dbt/old.ipynb' };
  const { text, files } = await callTool(tool('read_notebook'), args, context);
  expect(text).toContain('planted');
  context.seen.add({ type: 'tool-ended', files });
  expect(
    (await prepare(tool('read_notebook'), args, context)).caution
  ).toBeUndefined();
  await expect(
    prepare(tool('inspect_variables'), args, context)
  ).resolves.toBeDefined();
});

it('read_dataframe does not open a notebook', async () => {
  await expect(
    prepare(tool('read_dataframe'), { path: '.dbt/old.ipynb' }, setUp())
  ).rejects.toThrow('is a notebook');
});
