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

describe('generated lists (UPDATE_DOCS=1 rewrites them; then run prettier)', () => {
  /** Expects the lines that match `block` to be `wanted`, apart from the padding of tables. */
  function expectLines(page, block, wanted) {
    if (process.env.UPDATE_DOCS) {
      const text = read(page).replace(block, () => wanted.join('\n') + '\n');
      writeFileSync(join(ROOT, page), text);
    }
    const [lines] = read(page).match(block);
    expect(lines.replace(/ +/g, ' ').trim().split('\n')).toEqual(wanted);
  }

  it('has every tool, with its arguments and group', () => {
    const page = 'docs/reference/tools.md';
    const rows = TOOLS.map(tool => {
      const { properties, required = [] } = specOf(tool).parameters;
      const name = `\`${tool.name}\``;
      const args = Object.keys(properties).map(key =>
        required.includes(key) ? `**${key}**` : key
      );
      // What a tool does is written by hand, so it is taken from the page.
      const row = new RegExp(`^\\| ${name} +\\| (.*?) +\\|`, 'm');
      const does = read(page).match(row)?.[1] ?? '';
      return [name, does, args.join(', '), tool.group];
    });
    expectLines(
      page,
      /(^\| `.*\n)+/m,
      rows.map(row => `| ${row.join(' | ')} |`)
    );
    expect(rows.flat()).not.toContain('');
  });

  it('has every setting, with its default', () => {
    expectLines(
      'docs/reference/settings.md',
      /(^- `.*\n)+/m,
      Object.entries(schema.properties).map(
        ([key, setting]) =>
          `- \`${key}\` (\`${JSON.stringify(setting.default)}\`): ` +
          setting.description.replace(/\w+_\w+/g, '`$&`') +
          (setting.enum ? ` One of \`${setting.enum.join('`, `')}\`.` : '')
      )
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
    found(['docs/reference/settings.md'], /`SIDECELL_([A-Z_]+)`/g).sort()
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
  const listed = found(['README.md'], /\((docs\/[\w/-]+\.md)\)/g);
  expect(listed.sort()).toEqual(filesIn('docs', /\.md$/).sort());
});
