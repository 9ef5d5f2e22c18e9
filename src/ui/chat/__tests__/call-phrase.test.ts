import { english } from '../../../base/translation';
import { phraseOf } from '../call-phrase';

const cells = [
  { id: 'c3f0a1', source: 'import os\n\ntotal = 3' },
  { id: 'e7', source: '' }
];

function linesOf(name: string, args: object): (string | undefined)[] {
  const { title, details } = phraseOf(
    { name, arguments: JSON.stringify(args) },
    { trans: english, shown: 'the code', cells }
  );
  return [title, ...details.map(({ label, value }) => `${label}: ${value}`)];
}

it.each([
  ['export_data', { data: 'df', path: 'o.csv' }, ['Export df to o.csv']],
  ['write_file', { path: 'a.py', content: 'the code' }, ['Write a.py']],
  ['run_notebook', {}, ['Run all cells']],
  [
    'run_notebook',
    { scope: 'verify', restart: true },
    ['Verify the notebook in a clean kernel']
  ],
  [
    'run_notebook',
    { scope: 'stale', restart: true, notebook: 'b.ipynb' },
    [
      'Run the stale cells',
      'Restart the kernel first: yes',
      'In the notebook: b.ipynb'
    ]
  ],
  [
    'transform_data',
    {
      data: 'df',
      steps: '[{"filter": "a > 1"}, {"derive": {"b": "a * 2"}}]',
      variable: null
    },
    ['Transform df', 'Keep rows where: a > 1', 'Compute: b = a * 2']
  ],
  [
    'read_dataframe',
    { path: 'a.csv', variable: 'df', options: { keep_default_na: false } },
    ['Load a.csv as df', 'keep_default_na: no']
  ],
  [
    'edit_cell',
    { cell_id: 'c3', find: '3', replace: 'the code' },
    ['Edit a cell', 'Cell: total = 3', 'Text to replace: 3']
  ],
  [
    'delete_cells',
    { cell_ids: ['c3', 'e7'] },
    ['Delete cells', 'Cells: total = 3, (empty)']
  ]
])('puts %s %j into words', (name, args, lines) => {
  expect(linesOf(name, args)).toEqual(lines);
});

it.each([
  ['run_notebook', { scope: 'some' }, ['Run cells', 'scope: some']],
  ['export_data', { path: 'o.csv' }, ['Export data', 'Path: o.csv']],
  ['transform_data', { steps: '[{' }, ['Transform data', 'steps: [{']],
  [
    'delete_cells',
    { cell_ids: ['c3'], notebook: 'b.ipynb' },
    ['Delete cells', 'Cells: c3', 'In the notebook: b.ipynb']
  ],
  [
    'from_a_server',
    { path: 'a', options: { run: true } },
    [undefined, 'path: a', 'options: {"run":true}']
  ]
])('hides nothing of %s %j that it has no words for', (name, args, lines) => {
  expect(linesOf(name, args)).toEqual(lines);
});
