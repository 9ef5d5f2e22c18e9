import { Translation } from '../base/translation';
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

interface Definition {
  slug: string;
  /** The first line is the role definition, and the rest are the instructions. */
  prose: string;
  whenToUse: string;
  groups: (ToolGroup | GroupRight)[];
}

const DEFINITIONS = [
  {
    slug: 'code',
    prose: code,
    whenToUse: 'writing, changing and running code',
    groups: [
      'read',
      'edit',
      'execute',
      'visualization',
      'data',
      'browser',
      'mcp'
    ]
  },
  {
    slug: 'analysis',
    prose: analysis,
    whenToUse: 'exploring data, statistical tests, findings',
    groups: [
      'read',
      EDIT_NOTEBOOKS,
      'execute',
      'visualization',
      'statistics',
      'mcp'
    ]
  },
  {
    slug: 'explain',
    prose: explain,
    whenToUse: 'teaching; changes nothing',
    groups: ['read']
  },
  {
    slug: 'ask',
    prose: ask,
    whenToUse: 'expert advice; changes nothing',
    groups: ['read', 'browser', 'mcp']
  },
  {
    slug: 'architect',
    prose: architect,
    whenToUse: 'planning large or unclear work',
    groups: ['read', EDIT_MARKDOWN, 'browser', 'mcp']
  },
  {
    slug: 'debug',
    prose: debug,
    whenToUse: 'diagnosing stubborn faults',
    groups: ['read', 'edit', 'execute', 'browser', 'mcp']
  },
  {
    slug: 'orchestrator',
    prose: orchestrator,
    whenToUse: 'delegating large work',
    groups: ['read', EDIT_MARKDOWN, 'browser', 'mcp']
  }
] as const satisfies Definition[];

type Slug = (typeof DEFINITIONS)[number]['slug'];

/** Names and descriptions are for the user. The model knows a mode by its slug. */
function labelsOf(
  trans: Pick<Translation, '__'>
): Record<Slug, [string, string]> {
  return {
    code: [trans.__('Code'), trans.__('Write and run code in the notebook')],
    analysis: [
      trans.__('Analysis'),
      trans.__('Explore data, test it and write up the findings')
    ],
    explain: [
      trans.__('Explain'),
      trans.__('Learn how code and results work; changes nothing')
    ],
    ask: [trans.__('Ask'), trans.__('Get expert advice; changes nothing')],
    architect: [
      trans.__('Architect'),
      trans.__('Agree on a plan before any code is written')
    ],
    debug: [
      trans.__('Debug'),
      trans.__('Find the cause of a fault and fix it')
    ],
    orchestrator: [
      trans.__('Orchestrator'),
      trans.__('Split large work into subtasks')
    ]
  };
}

export function builtInModes(trans: Pick<Translation, '__'>): Mode[] {
  const labels = labelsOf(trans);
  return DEFINITIONS.map(({ slug, prose, whenToUse, groups }) => {
    const [name, description] = labels[slug];
    const [roleDefinition = '', ...method] = prose.trim().split(/\r?\n/);
    return {
      slug,
      name,
      description,
      roleDefinition,
      whenToUse,
      instructions: method.join('\n').trim(),
      groups: groups.map(group =>
        typeof group === 'string' ? { name: group } : group
      ),
      source: 'built-in'
    };
  });
}

export const BUILT_IN_MODES = builtInModes({ __: english => english });
