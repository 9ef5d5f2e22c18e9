import { Translation } from '../workspace/translation';
import analysis from './built-in/analysis.md';
import architect from './built-in/architect.md';
import ask from './built-in/ask.md';
import code from './built-in/code.md';
import debug from './built-in/debug.md';
import explain from './built-in/explain.md';
import orchestrator from './built-in/orchestrator.md';
import { GroupRight, Mode, ToolGroup } from './mode';

const EDIT_NOTEBOOKS: GroupRight = {
  name: 'edit',
  fileRegex: '\\.ipynb$',
  description: 'notebooks'
};

const EDIT_MARKDOWN: GroupRight = {
  name: 'edit',
  fileRegex: '\\.md$',
  description: 'Markdown files and Markdown cells'
};

/** A prose file's first paragraph is the role, and the rest is the method. */
function define(
  slug: string,
  prose: string,
  whenToUse: string,
  groups: (ToolGroup | GroupRight)[]
): Omit<Mode, 'name' | 'description'> {
  const [role = '', ...method] = prose.trim().split(/\r?\n/);
  return {
    slug,
    roleDefinition: role,
    instructions: method.join('\n').trim(),
    whenToUse,
    groups: groups.map(name => (typeof name === 'string' ? { name } : name)),
    source: 'built-in'
  };
}

/** Names and descriptions are for the user. The model knows a mode by its slug. */
export function builtInModes(trans: Pick<Translation, '__'>): Mode[] {
  return [
    {
      name: trans.__('Code'),
      description: trans.__('Write and run code in the notebook'),
      ...define('code', code, 'writing, changing and running code', [
        'read',
        'edit',
        'execute',
        'visualization',
        'data',
        'browser',
        'mcp'
      ])
    },
    {
      name: trans.__('Analysis'),
      description: trans.__('Explore data, test it and write up the findings'),
      ...define(
        'analysis',
        analysis,
        'exploring data, statistical tests, writing up findings',
        [
          'read',
          EDIT_NOTEBOOKS,
          'execute',
          'visualization',
          'statistics',
          'mcp'
        ]
      )
    },
    {
      name: trans.__('Explain'),
      description: trans.__('Learn how code and results work; changes nothing'),
      ...define('explain', explain, 'teaching; changes nothing', ['read'])
    },
    {
      name: trans.__('Ask'),
      description: trans.__('Get expert advice; changes nothing'),
      ...define('ask', ask, 'expert advice; changes nothing', [
        'read',
        'browser',
        'mcp'
      ])
    },
    {
      name: trans.__('Architect'),
      description: trans.__('Agree on a plan before any code is written'),
      ...define(
        'architect',
        architect,
        'agreeing on a plan for large or unclear work',
        ['read', EDIT_MARKDOWN, 'browser', 'mcp']
      )
    },
    {
      name: trans.__('Debug'),
      description: trans.__('Find the cause of a fault and fix it'),
      ...define('debug', debug, 'finding the cause of a stubborn fault', [
        'read',
        'edit',
        'execute',
        'browser',
        'mcp'
      ])
    },
    {
      name: trans.__('Orchestrator'),
      description: trans.__('Split large work into subtasks'),
      ...define(
        'orchestrator',
        orchestrator,
        'splitting large work into subtasks',
        ['read', EDIT_MARKDOWN, 'browser', 'mcp']
      )
    }
  ];
}

export const BUILT_IN_MODES = builtInModes({ __: english => english });
