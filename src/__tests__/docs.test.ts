import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import schema from '../../schema/plugin.json';
import { TOOLS } from '../tools';
import { specOf } from '../tools/spec';

const ROOT = join(__dirname, '..', '..');
const read = path =>
  readFileSync(join(ROOT, path), 'utf8').replace(/\r\n/g, '\n');
const filesIn = (folder, pattern, recursive = true) =>
  readdirSync(join(ROOT, folder), { recursive })
    .filter(name => pattern.test(name) && !/tests|labextension/.test(name))
    .map(name => join(folder, name));
const found = (paths, pattern) => [
  ...new Set(
    paths.flatMap(path => [...read(path).matchAll(pattern)].map(it => it[1]))
  )
];

const PAGES = [...filesIn('.', /\.md$/, false), ...filesIn('docs', /\.md$/)];

describe('tables (UPDATE_DOCS=1 rewrites them; then run prettier)', () => {
  /** Compares the rows of the table with this first heading. `rowsFor` gets those that it has. */
  function expectTable(page, heading, rowsFor) {
    const table = new RegExp(`^(\\| ${heading} .*\n.*\n)((?:\\|.*\n)*)`, 'm');
    const rows = () =>
      [
        ...read(page)
          .match(table)[2]
          .matchAll(/^\|(.*)\|$/gm)
      ].map(([, row]) => row.split('|').map(cell => cell.trim()));
    const wanted = rowsFor(rows());
    if (process.env.UPDATE_DOCS) {
      const body = wanted.map(row => `| ${row.join(' | ')} |\n`).join('');
      const text = read(page).replace(table, (_, head) => head + body);
      writeFileSync(join(ROOT, page), text);
    }
    expect(rows()).toEqual(wanted);
    expect(rows().flat()).not.toContain('');
  }

  it('has every tool, with its arguments and group', () => {
    expectTable('docs/tools.md', 'Tool', rows =>
      TOOLS.map(tool => {
        const { properties, required = [] } = specOf(tool).parameters;
        const name = `\`${tool.name}\``;
        const args = Object.keys(properties).map(key =>
          required.includes(key) ? `**${key}**` : key
        );
        const does = rows.find(row => row[0] === name)?.[1] ?? '';
        return [name, does, args.join(', '), tool.group];
      })
    );
  });

  it('has every setting, with its default', () => {
    expectTable('docs/configuring.md', 'Setting', () =>
      Object.entries(schema.properties).map(([key, setting]) => [
        `\`${key}\``,
        `\`${JSON.stringify(setting.default)}\``,
        setting.description.replace(/\w+_\w+/g, '`$&`') +
          (setting.enum ? ` One of \`${setting.enum.join('`, `')}\`.` : '')
      ])
    );
  });
});

it('names every command, and no other', () => {
  const plugins = filesIn('src/plugins', /\.ts$/);
  const named = found(PAGES, /`sidecell:([a-z-]+)/g);
  expect(named).toEqual(
    expect.arrayContaining(found(plugins, /'sidecell:([a-z-]+)'/g))
  );
  expect(found(plugins, /'(?:sidecell:)?([a-z-]+)'/g)).toEqual(
    expect.arrayContaining(named)
  );
});

it("names the server's SIDECELL_ variables, and no other", () => {
  const companion = filesIn('jupyterlab_sidecell', /\.py$/);
  const variables = /(?:SIDECELL_|\b(?:variable|number)\(")([A-Z_]+)/g;
  expect(
    found(['docs/configuring.md'], /`SIDECELL_([A-Z_]+)`/g).sort()
  ).toEqual(found(companion, variables).sort());
});

it('has no link that leads nowhere', () => {
  const prose = page => read(page).replace(/^```[^]*?^```/gm, '');
  const anchorsOf = page =>
    [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-')
    );
  const broken = PAGES.flatMap(page =>
    [...prose(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return (
          !existsSync(join(ROOT, target)) ||
          (anchor && !anchorsOf(target).includes(anchor))
        );
      })
      .map(([link]) => `${page}: ${link}`)
  );
  expect(broken).toEqual([]);
});

it('lists every page in the README', () => {
  const listed = found(['README.md'], /\(docs\/([\w-]+\.md)\)/g);
  expect(listed.sort()).toEqual(
    filesIn('docs', /\.md$/)
      .map(path => path.slice('docs/'.length))
      .sort()
  );
});
