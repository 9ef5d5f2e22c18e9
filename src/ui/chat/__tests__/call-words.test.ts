import { english } from '../../../base/translation';
import { TOOLS } from '../../../tools';
import { failureOf, subjectOf, toolLabel } from '../call-words';

it('has a label for every built-in tool', () => {
  const names = TOOLS.map(({ name }) => name);
  expect(names.filter(name => !toolLabel(name, english))).toEqual([]);
  expect(toolLabel('constructor', english)).toBeUndefined();
});

it.each([
  ['import pandas as pd\n\ndf = load()\ndf', 'df = load()'],
  ['# ----\n# Clean the prices\nx = 1', '# Clean the prices'],
  ['import os\nimport re', 'import os']
])('tells the cell %j by its line %j', (code, subject) => {
  const call = { name: 'execute_cell', arguments: JSON.stringify({ code }) };
  const view = { changes: [{ kind: 'insert', after: code }] };
  expect([subjectOf({ call }), subjectOf({ call, view })]).toEqual([
    subject,
    subject
  ]);
});

it.each([
  ['read_file', { path: 'a.txt', lines: '1-5' }, 'a.txt'],
  ['inspect_variables', { names: ['a', 'b'] }, 'a, b'],
  ['export_data', { data: { odd: 1 }, path: 'a.csv' }, 'a.csv']
])('says what %s names, until its title does', (name, args, subject) => {
  const call = { name, arguments: JSON.stringify(args) };
  expect(subjectOf({ call })).toBe(subject);
  expect(subjectOf({ call, view: { changes: [] } })).toBe('');
});

it('does not repeat what the title names', () => {
  const call = { name: 'export_data', arguments: '{"data":"t","path":"o"}' };
  expect(subjectOf({ call }, 'Export t to o')).toBe('');
  expect(subjectOf({ call }, 'Export data')).toBe('o, t');
});

it.each([
  ['ValueError: bad shape\nHint: reshape it', 'ValueError: bad shape'],
  ['ValueError: \nAll 5 fits failed.\nMore', 'ValueError: All 5 fits failed.'],
  ['[… cut …]', 'ValueError']
])('gives the name and first line of the error %j', (error, gist) => {
  const text = `Cell a failed.\n${error}\nFix it with edit_cell.`;
  expect(failureOf({ text, raised: 'ValueError' })).toBe(gist);
});
