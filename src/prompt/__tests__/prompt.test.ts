import { builtIn, projectWith } from '../../modes/__tests__/projects';
import { promptWith, sectionsWith } from './contexts';

const source = path => ({ scope: 'project', path });
const names = parts => sectionsWith(parts).map(section => section.name);

it('has eleven sections in a fixed order', () => {
  expect(names({ tools: ['switch_mode'], servers: '\n## db' })).toEqual([
    'role',
    'formatting',
    'tool-use',
    'tool-guidelines',
    'mcp-servers',
    'capabilities',
    'modes',
    'rules',
    'system-information',
    'objective',
    'custom-instructions'
  ]);
});

it('leaves out sections that have nothing to say', () => {
  const left = names({ system: { kernel: '', language: '' } });
  expect(left).toHaveLength(8);
  expect(left.join()).not.toMatch(/mcp|modes|system/);
});

it('speaks the language of the kernel', () => {
  const r = promptWith({ system: { kernel: 'R', language: 'r' } });
  const julia = promptWith({ system: { kernel: 'Julia', language: 'julia' } });
  expect(r).toMatch(/Write R,[^]*install\.packages/);
  expect(julia).toContain('Write Julia,');
  expect(r + julia).not.toMatch(/python|pip|pandas/i);
});

it('names the shell that commands run in', () => {
  const on = (os, shell) => promptWith({ system: { language: '', os, shell } });
  expect(on('Windows', 'cmd.exe')).toContain('Shell: cmd.exe');
  expect(on('Linux', '/bin/fish')).toContain('Shell: bash');
});

it('hides the vendor only when the profile asks', () => {
  expect(promptWith({ hideVendor: true })).toContain('which company');
  expect(promptWith()).not.toContain('which company');
});

it('tells a subtask that it must report back', () => {
  const tools = ['attempt_completion'];
  expect(promptWith({ tools, subtask: true })).toContain('You must end it');
  expect(promptWith({ tools })).not.toContain('subtask');
});

it.each([
  ['^reports/', 'for checks not worth keeping'],
  ['\\.(md|json)$', 'always call `execute_cell` with `scratch`']
])('says how to run code where edits must match %s', (fileRegex, advice) => {
  const groups = [{ name: 'execute' }, { name: 'edit', fileRegex }];
  const prompt = promptWith({
    mode: { ...builtIn('code'), groups },
    project: projectWith({ notebook: 'reports/a.ipynb' }),
    tools: ['execute_cell']
  });
  expect(prompt).toContain(advice);
  expect(prompt).toContain(fileRegex);
});

it("lists skills' descriptions, but not their bodies", () => {
  const skills = [{ name: 'report', description: 'Two\nlines', body: 'BODY' }];
  const prompt = promptWith({
    project: projectWith({ skills }),
    tools: ['use_skill']
  });
  expect(prompt).toContain('\n- report: Two lines\n');
  expect(prompt).not.toContain('BODY');
});

it('layers the instructions, and passes their text on as it is written', () => {
  const rule = (kind, more = {}) => ({
    source: source(`${kind}.md`),
    kind,
    text: `${kind}: {{mode}} {{?full}} $&`,
    ...more
  });
  const project = projectWith({
    language: { name: 'German', chosen: true },
    globalInstructions: 'Be brief.',
    hasIgnoreFile: true,
    rules: [
      rule('notebook'),
      rule('general'),
      rule('agents'),
      rule('mode', { mode: 'code' }),
      rule('mode', { mode: 'ask' })
    ]
  });
  expect(sectionsWith({ project }).at(-1).text).toMatchSnapshot();
});

describe('a system prompt file', () => {
  const text =
    '{{workspace}} {{mode}} {{language}} {{shell}} {{operatingSystem}} {{constructor}}';
  const project = projectWith({
    systemPrompts: [{ source: source('f'), mode: 'code', text }]
  });

  it('replaces the standard sections of its mode, with five variables', () => {
    expect(names({ project })).toEqual([
      'role',
      'system-prompt-file',
      'custom-instructions'
    ]);
    expect(sectionsWith({ project })[1].text).toBe(
      '/home/user/sales code English /bin/bash Linux 6.8 x86_64 {{constructor}}'
    );
    expect(names({ project, mode: builtIn('ask') })).toContain('rules');
  });

  it('still gets the catalogue', () => {
    expect(promptWith({ project, catalogue: 'TOOLS' })).toMatch(/\n\nTOOLS$/);
  });
});
