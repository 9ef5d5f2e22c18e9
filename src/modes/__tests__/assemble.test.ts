import { english } from '../../base/translation';
import { assemble } from '../assemble';
import { actionsFor } from '../command';
import { languageOf } from '../language';
import { factsOf } from '../notebook-facts';
import { rulesOf, skillsOf } from '../project';
import { commandTemplate, ruleTemplate, skillTemplate } from '../templates';
import { builtIn } from './projects';

const PYTHON = {
  kernelspec: { name: 'python3', display_name: 'Python 3', language: 'python' }
};

const file = (kind, path, text, more = {}) => ({
  scope: 'project',
  path,
  folder: '',
  kind,
  mode: null,
  text,
  skipped: null,
  detail: '',
  ...more
});

function load(files, { settings = {}, lastGood = new Map(), ...more } = {}) {
  const sources = {
    files,
    userFolder: '/config',
    notebook: factsOf('team/reports/q1.ipynb', PYTHON),
    addedModes: [],
    accepted: false,
    language: languageOf('', 'en'),
    settings: {
      customInstructions: '',
      useAgentsFile: true,
      modeOverrides: {},
      ...settings
    },
    ...more
  };
  return assemble(sources, lastGood, english);
}

const modes = (path, slug, groups, more = {}) =>
  file(
    'modes',
    path,
    `customModes:\n- slug: ${slug}\n  name: ${path}\n  roleDefinition: R\n  groups: ${groups}\n`,
    more
  );
const modeOf = (project, slug) => project.modes.find(m => m.slug === slug);

describe('modes', () => {
  it("puts another extension's mode after the built-in ones", () => {
    const addedModes = [{ ...builtIn('ask'), slug: 'theirs' }];
    const project = load([modes('ours', 'mine', '[read]')], { addedModes });
    expect(project.modes.slice(-2).map(it => it.slug)).toEqual([
      'theirs',
      'mine'
    ]);
  });

  it('replaces an earlier mode whole, in its place', () => {
    const project = load(
      [modes('.roomodes', 'code', '[edit]'), modes('ours', 'code', '[read]')],
      { settings: { modeOverrides: { code: { roleDefinition: 'Mine' } } } }
    );
    expect(project.modes).toHaveLength(7);
    expect(project.modes[0]).toMatchObject({
      name: 'ours',
      roleDefinition: 'R',
      instructions: '',
      groups: [{ name: 'read' }]
    });
  });

  it("overrides only a built-in mode's role or instructions", () => {
    const modeOverrides = {
      ask: { roleDefinition: 'Mine', customInstructions: ' ' }
    };
    expect(modeOf(load([], { settings: { modeOverrides } }), 'ask')).toEqual({
      ...builtIn('ask'),
      roleDefinition: 'Mine'
    });
  });

  it.each([
    ['ask', '[read, edit, command]', 'project', [['edit', 'execute']]],
    ['architect', '[read, edit]', 'project', [['edit']]],
    ['code', '[read, [edit, {fileRegex: x}]]', 'project', []],
    ['ask', '[read, edit]', 'user', []],
    ['other', '[edit]', 'project', []]
  ])(
    'notes whether %s with %s from the %s is wider',
    (slug, groups, scope, wider) => {
      const { widenings } = load([modes('m', slug, groups, { scope })]);
      expect(widenings.map(each => each.groups)).toEqual(wider);
    }
  );

  it.each(['[raed]', '[read', '[[edit, {fileRegx: x}]]', 'read'])(
    'brings back no wider mode when its replacement has the groups %s',
    groups => {
      const project = load([modes('m.yaml', 'code', groups)]);
      expect(modeOf(project, 'code')).toBeUndefined();
      expect(modeOf(project, 'ask')).toBeDefined();
    }
  );

  it('keeps the last good modes while their file is broken or unreadable', () => {
    const lastGood = new Map();
    load([modes('m.yaml', 'mine', '[read]')], { lastGood });
    const broken = load([modes('m.yaml', 'mine', '[read')], { lastGood });
    expect(modeOf(broken, 'mine')).toBeDefined();
    expect(broken.warnings[0]).toMatch(/^m\.yaml:\d: .*last good modes/);
    const locked = file('modes', 'm.yaml', null, { skipped: 'unreadable' });
    expect(modeOf(load([locked], { lastGood }), 'mine')).toBeDefined();
    expect(modeOf(load([], { lastGood }), 'mine')).toBeUndefined();
  });
});

describe('rules', () => {
  const limited = (front: string) =>
    load([
      file('rules', 'r.md', `---\n${front}\n---\nBody`, { folder: 'team' })
    ]);

  it('orders them by kind, and keeps those of other modes out', () => {
    const project = load([
      file('rules', 'general', 'x'),
      file('agents', 'agents', 'x'),
      file('rules', 'code', 'x', { mode: 'code' }),
      file('rules', 'ask', 'x', { mode: 'ask' }),
      file('rules', 'typo', 'x', { mode: 'cdoe' })
    ]);
    const paths = rulesOf(project, 'code').map(rule => rule.source.path);
    expect(paths).toEqual(['code', 'agents', 'general']);
    expect(project.skipped).toMatchObject([
      { reason: 'There is no mode "cdoe".' }
    ]);
  });

  it.each([
    ['notebooks: *.ipynb', true],
    ['notebooks:\n  - other.ipynb\n  - *1.ipynb', true],
    ['notebooks: [reports/]', true],
    ['notebook: ./reports/Q*.ipynb', true],
    ['notebooks: reports\\q1.ipynb', true],
    ['notebooks: team/reports/*', false],
    ['notebooks: ["*.ipynb", "!q1*"]', false],
    ['kernels: R, Python', true],
    ['kernels: [python3]\nnotebooks: x.ipynb', false],
    ['kernel: ir', false],
    ['kernels:[ir]', false],
    ['kernels:\u00a0[ir]', false],
    ['description: Use when: plotting', true]
  ])('with %j applies: %s', (front, applies) => {
    const { rules, skipped, faults } = limited(front);
    expect(rules.map(rule => rule.text)).toEqual(applies ? ['Body'] : []);
    expect(skipped).toHaveLength(applies ? 0 : 1);
    expect(faults).toEqual([]);
  });

  it('does not apply a rule whose limits cannot be read', () => {
    const { rules, warnings } = limited('title: x\nkernels: [r');
    expect(rules).toEqual([]);
    expect(warnings).toEqual([expect.stringMatching(/^r\.md:[34]: /)]);
  });

  it('takes a heading between dashes for Markdown', () => {
    const text = '---\n# Style\n---\nBody';
    expect(load([file('rules', 'r.md', text)]).rules[0].text).toBe(text);
  });

  it('reads a filled-in template', () => {
    const text = `${ruleTemplate(english)}Body`;
    expect(load([file('rules', 'r.md', text)]).rules[0].text).toBe('Body');
  });

  it('can switch AGENTS.md off', () => {
    const settings = { useAgentsFile: false };
    const project = load([file('agents', 'AGENTS.md', 'x')], { settings });
    expect([project.rules.length, project.skipped.length]).toEqual([0, 1]);
  });

  it('warns of what the user will miss, and only lists the rest', () => {
    const skipped = (kind, path, why) =>
      file(kind, path, null, { skipped: why });
    const project = load(
      [
        skipped('rules', 'rules/a.png', 'binary'),
        skipped('rules', 'rules/a.md', 'binary'),
        skipped('system-prompt', 'system-prompt-code', 'unreadable')
      ],
      { failure: 'No answer.' }
    );
    expect(project.skipped).toHaveLength(1);
    expect(project.systemPrompts).toEqual([]);
    expect(project.warnings.map(warning => warning.split(':')[0])).toEqual([
      'No answer.',
      'rules/a.md',
      'system-prompt-code'
    ]);
  });
});

describe("a notebook's own rules", () => {
  const withOwn = (sidecell, accepted) =>
    load([], { notebook: factsOf('a.ipynb', { sidecell }), accepted });

  it('apply only once accepted', () => {
    const own = { version: 1, rules: 'Use euros.', accepted: true };
    expect(withOwn(own, false)).toMatchObject({
      rules: [],
      pendingRules: 'Use euros.'
    });
    expect(withOwn(own, true).rules).toMatchObject([{ text: 'Use euros.' }]);
  });

  it.each([
    [{ version: 2, rules: 'x' }, 'newer version'],
    [{ rules: ['x'] }, '"version": 1']
  ])('are refused as %j', (own, reason) => {
    expect(withOwn(own, true)).toMatchObject({
      rules: [],
      warnings: [expect.stringContaining(reason)]
    });
  });
});

describe('skills', () => {
  const skill = (folder, front, more = {}) =>
    file('skills', `${folder}/SKILL.md`, `---\n${front}\n---\n${folder}`, more);

  it('lets the nearest one of a name win, and one for the mode over all', () => {
    const project = load([
      skill('skills/a', 'description: d', { scope: 'user' }),
      skill('skills/b', 'description: d', { scope: 'user' }),
      skill('team/.jupyter/skills-ask/a', 'description: d', {
        folder: 'team',
        mode: 'ask'
      }),
      skill('team/.jupyter/skills/a', 'description: d', { folder: 'team' })
    ]);
    const folders = slug => skillsOf(project, slug).map(each => each.folder);
    expect(folders('code')).toEqual([
      '/config/skills/b',
      '../.jupyter/skills/a'
    ]);
    expect(folders('ask')).toEqual([
      '/config/skills/b',
      '../.jupyter/skills-ask/a'
    ]);
    expect(project.skipped).toMatchObject([
      { source: { path: 'skills/a/SKILL.md' } }
    ]);
  });

  it('needs a description, and goes by the name of its folder', () => {
    const project = load([
      file('skills', 'skills/a/SKILL.md', skillTemplate('a', english)),
      skill('skills/b', 'name: other\ndescription: d')
    ]);
    expect(project.skills.map(each => each.name)).toEqual(['b']);
    expect(project.warnings).toHaveLength(2);
  });
});

it.each([
  ['', 'pt_BR', 'Brazilian Portuguese', false],
  ['de', 'en', 'German', true],
  ['Deutsch', 'en', 'Deutsch', true],
  ['plain Swiss German', 'en', 'plain Swiss German', true]
])('names the language %j under %s', (setting, lab, name, chosen) => {
  expect(languageOf(setting, lab)).toEqual({ name, chosen });
});

describe('commands', () => {
  const command = (name, text) => file('commands', `commands/${name}.md`, text);

  it('go by the name of their file, and a later one wins', () => {
    const { commands, skipped } = load([
      command('check-units', 'Old'),
      command(
        'Check units',
        '---\nargument-hint: [column]\nmode: ask\n---\nNew\nMore'
      ),
      command('new', `${commandTemplate(english)}Go`)
    ]);
    expect(commands).toMatchObject([
      {
        name: 'check-units',
        label: 'Check units',
        description: 'New',
        argumentHint: '[column]',
        mode: 'ask'
      },
      { name: 'new', body: 'Go', mode: undefined, cells: undefined }
    ]);
    expect(skipped).toHaveLength(1);
  });

  it('are actions on the cells that they name', () => {
    const project = load(
      ['code', 'any', ''].map(cells =>
        command(cells || 'plain', `---\ncells: ${cells}\n---\nGo`)
      )
    );
    const names = (...types) => actionsFor(project, types).map(it => it.name);
    expect(names('code')).toEqual(['code', 'any']);
    expect(names('code', 'markdown')).toEqual(['any']);
  });

  it.each([
    ['cells: yes\n---\nGo', '"cells" must be code, markdown, raw or any.'],
    ['label: [a]\n---\nGo', '"label" must be text.'],
    ['mode: nope\n---\nGo', 'There is no mode "nope".'],
    ['mode: ask\n---\n', 'Write the prompt below the front matter.']
  ])('say what is wrong with %j', (text, reason) => {
    expect(load([command('a', `---\n${text}`)])).toMatchObject({
      commands: [],
      faults: [{ reason }]
    });
  });
});
