import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { english } from '../../base/translation';
import { BUILT_IN_MODES } from '../built-in';
import { parseModes } from '../modes-file';
import { newMode, withMode } from '../templates';

const FILE = { scope: 'project', path: '.jupyter/modes.yaml' } as const;
const parse = (text: string) => parseModes(text, FILE, english);
const slugs = (text: string) => parse(text).modes.map(mode => mode.slug);

const THREE = `customModes:
  - slug: one
    name: One
    roleDefinition: First
    groups: [read, command, modes]
  - slug: two
    name: Two
    roleDefinition: Second
    groups:
      - read
      - [edit, {fileRegex: '\\.md$'}]
  - slug: three
    name: Three
    roleDefinition: Third
    groups: []
`;

describe('a modes file', () => {
  it("gives modes with their lines, and Roo Code's groups under our names", () => {
    const { modes, faults } = parse(THREE);
    expect(faults).toEqual([]);
    expect(modes.map(mode => [mode.definedAt?.line, mode.groups])).toEqual([
      [2, [{ name: 'read' }, { name: 'execute' }]],
      [6, [{ name: 'read' }, { name: 'edit', fileRegex: '\\.md$' }]],
      [12, []]
    ]);
  });

  it.each([
    ['a BOM', `\ufeff${THREE}`],
    ['CRLF', THREE.replace(/\n/g, '\r\n')],
    [
      'no-break spaces',
      THREE.replace(/(?<=^|[:-]) +/gm, s => '\u00a0'.repeat(s.length))
    ]
  ])('loads with %s', (_, text) => {
    expect(parse(text)).toEqual(parse(THREE));
  });

  it('loads as JSON indented with tabs', () => {
    const mode = { slug: 'a', name: 'A', roleDefinition: 'R', groups: [] };
    const json = JSON.stringify({ customModes: [mode] }, null, '\t');
    expect(slugs(json)).toEqual(['a']);
  });

  it.each([
    ['an empty role', 'Second', '""', 8, '"roleDefinition" is missing'],
    ['a missing name', '    name: Two\n', '', 6, '"name" is missing'],
    ['a tab indent', '    name: Two', '\tname: Two', 7, 'Tabs'],
    ['a repeated key', 'name: Two', 'name: Two\n    name: 2', 8, 'unique'],
    ['a repeated group', '- read', '- edit', 11, 'listed twice'],
    ['an unknown group', '- read', '- write', 10, '"write" is not a group'],
    ['an invalid regex', '\\.md$', '(md', 11, 'Invalid regular expression'],
    ['a misspelt limit', 'fileRegex', 'fileregex', 11, 'A group is a name'],
    ['a bad slug', 'slug: two', 'slug: t o', 6, 'only letters'],
    ['a repeated slug', 'slug: two', 'slug: one', 6, 'same slug']
  ])('names the line of %s', (_, good, bad, line, reason) => {
    const text = THREE.replace(good, bad);
    expect(parse(text).faults).toEqual([
      { line, reason: expect.stringContaining(reason) }
    ]);
    expect(slugs(text)).toEqual(['one', 'three']);
  });

  it("points out a misspelt field, except in Roo Code's file", () => {
    const text = THREE.replace('name: Two', 'name: Two\n    whenToUs: x');
    expect(parse(text).faults).toMatchObject([{ line: 8 }]);
    expect(slugs(text)).toHaveLength(3);
    const roo = { ...FILE, path: '.roomodes' };
    expect(parseModes(text, roo, english).faults).toEqual([]);
  });

  it('says what is missing from a file without the list', () => {
    expect(parse('modes: []').faults[0].reason).toContain('customModes');
    expect(parse('# none yet\n').faults).toEqual([]);
    expect(parse('customModes:\n').faults).toEqual([]);
  });

  it('never throws, and never loses a mode without a fault', () => {
    const damage = fc.tuple(
      fc.integer({ min: 12, max: THREE.length }),
      fc.constantFrom('\t', ': ', '"', '[', '*a', '\n', '- ', '{', '!!x ')
    );
    fc.assert(
      fc.property(damage, ([at, junk]) => {
        const { modes, faults } = parse(
          THREE.slice(0, at) + junk + THREE.slice(at)
        );
        expect(modes.length >= 3 || faults.length > 0).toBe(true);
      }),
      { seed: 1, numRuns: 300 }
    );
  });
});

describe('the template of a mode', () => {
  const fresh = newMode('review', 'Review: "it"');

  it.each([
    ['an empty file', '', []],
    ['an empty list', '# mine\ncustomModes: []\n', []],
    ['a list', `${THREE}# end\nother: 1\n`, ['one', 'two', 'three']],
    [
      'a flush list',
      THREE.replace(/^ {2}/gm, '').trim(),
      ['one', 'two', 'three']
    ],
    [
      'JSON',
      '{"customModes": [{"slug": "a", "name": "A", "roleDefinition": "R", "groups": []}]}',
      ['a']
    ]
  ])('is added to %s', (_, text, before) => {
    const after = withMode(text, fresh, english);
    expect(parse(after).faults).toEqual([]);
    expect(slugs(after)).toEqual([...before, 'review']);
    expect(after).toContain('# The first words of the prompt.');
  });

  it('leaves what is written as it is', () => {
    expect(withMode(THREE, fresh, english).startsWith(THREE)).toBe(true);
    expect(withMode(THREE, newMode('two', 'Two'), english)).toBe(THREE);
    expect(withMode('customModes: [', fresh, english)).toBe('customModes: [');
    expect(withMode('customModes: x', fresh, english)).toBe('customModes: x');
  });

  it.each(BUILT_IN_MODES)('copies $slug faithfully', mode => {
    expect(parse(withMode(THREE, mode, english)).modes[3]).toMatchObject({
      ...mode,
      source: 'project'
    });
  });
});

const corpus = process.env.SIDECELL_CORPUS;

(corpus ? it : it.skip)("loads real projects' .roomodes", () => {
  const read = (name: string) =>
    readFileSync(join(corpus!, 'modes', name), 'utf8');
  const rightOf = group => {
    const [name, limit] = [group].flat();
    return { name: name === 'command' ? 'execute' : name, ...limit };
  };
  for (const { file, modes } of JSON.parse(read('expected.json')).files) {
    expect(parse(read(file))).toMatchObject({
      faults: [],
      modes: modes.map(({ slug, name, groups }) => ({
        slug,
        name,
        groups: groups.map(rightOf)
      }))
    });
  }
});
