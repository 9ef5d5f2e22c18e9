import { z } from 'zod';
import { fact } from '../entry';
import { PATH_FIELDS, rebaseLine } from '../rebase';

const down = path => `project/${path}`;

/** The dotted names of all fields in a JSON schema. */
function fieldsOf(schema, above = ''): string[] {
  const parts = [schema.items, schema.anyOf, schema.oneOf]
    .flat()
    .filter(Boolean);
  return [
    ...parts.flatMap(part => fieldsOf(part, above)),
    ...Object.entries(schema.properties ?? {}).flatMap(([key, value]) => [
      above + key,
      ...fieldsOf(value, `${above}${key}.`)
    ])
  ];
}

it('knows every field of the log that names a notebook or a path', () => {
  const schema = z.toJSONSchema(fact, { unrepresentable: 'any', io: 'input' });
  const named = fieldsOf(schema).filter(it =>
    /(^|\.)(notebook|path)$/.test(it)
  );
  expect(named).toContain('changes.path');
  expect(named.filter(field => !PATH_FIELDS.includes(field))).toEqual([]);
});

it('rebases paths, and nothing that only has the name of one', () => {
  const entry = paths => ({
    type: 'tool-ended',
    changes: [
      { path: paths('a.txt'), after: 'a.txt' },
      { cellId: 'c', metadata: { path: 'x', notebook: 'y' } }
    ],
    marks: [{ id: 'c' }, { id: 'd', notebook: paths('b.ipynb') }],
    files: { [paths('a.txt')]: 'mark' },
    variables: { path: 'str' }
  });
  const line = JSON.stringify(entry(path => path));
  expect(JSON.parse(rebaseLine(line, down))).toEqual(entry(down));
});

it.each(['{"type": "to', 'null', '[1]'])('leaves the damaged line %s', line => {
  expect(rebaseLine(line, down)).toBe(line);
});
