import { changesNothing, Mode, rightTo } from '../modes/mode';
import { loadableSkills, Rule, rulesOf } from '../modes/project';
import { labelOf } from '../modes/source';
import { PromptContext } from './context';
import blocksProse from './prose/blocks.md';
import capabilitiesProse from './prose/capabilities.md';
import customProse from './prose/custom.md';
import formattingProse from './prose/formatting.md';
import guidelinesProse from './prose/guidelines.md';
import mcpProse from './prose/mcp.md';
import modesProse from './prose/modes.md';
import objectiveProse from './prose/objective.md';
import rulesProse from './prose/rules.md';
import systemProse from './prose/system.md';
import toolUseProse from './prose/tool-use.md';
import { render, Values } from './template';

/** Renders prose with the offered tools' names and the conditions that all sections share. */
function fill(prose: string, context: PromptContext, own: Values = {}): string {
  const { mode, tools, compact } = context;
  const changes = !changesNothing(mode);
  return render(prose, {
    ...Object.fromEntries(tools.map(name => [name, `\`${name}\``])),
    compact,
    full: !compact,
    changes,
    readOnly: !changes,
    runs: !!rightTo(mode, 'execute'),
    ...own
  });
}

function list(items: string[]): string {
  return items.map(item => `\n- ${item.replace(/\s+/g, ' ').trim()}`).join('');
}

export function role({ mode }: PromptContext): string {
  return mode.roleDefinition;
}

export function formatting(context: PromptContext): string {
  return fill(formattingProse, context);
}

export function toolUse(context: PromptContext): string {
  const { catalogue } = context;
  return fill(toolUseProse, context, {
    catalogue: catalogue && `\n${catalogue}`
  });
}

export function codeBlocks(context: PromptContext): string {
  const { language, packages = {}, notebookFolder } = context.system;
  const runs = context.tools.includes('execute_cell');
  return fill(blocksProse, context, {
    language,
    runs,
    cannotRun: !runs,
    noShell: context.noShell,
    edits: context.tools.includes('edit_cell'),
    packages: Object.keys(packages).join(', '),
    pandas: 'pandas' in packages,
    notebookFolder,
    hideVendor: context.hideVendor
  });
}

export function guidelines(context: PromptContext): string {
  const edit = rightTo(context.mode, 'edit');
  const runs = !!rightTo(context.mode, 'execute');
  const editsCode =
    !!edit && new RegExp(edit.fileRegex ?? '').test(context.project.notebook);
  return fill(guidelinesProse, context, {
    addsCode: runs && editsCode,
    scratchOnly: runs && !editsCode
  });
}

export function mcpServers(context: PromptContext): string {
  const { servers } = context;
  return servers ? fill(mcpProse, context, { servers }) : '';
}

export function capabilities(context: PromptContext): string {
  const { mode, project } = context;
  const { fileRegex, description } = rightTo(mode, 'edit') ?? {};
  const paths = `paths that match \`${fileRegex}\``;
  return fill(capabilitiesProse, context, {
    cannotSwitch: !context.tools.includes('switch_mode'),
    editLimit: fileRegex && (description ? `${description} (${paths})` : paths),
    skills: list(
      loadableSkills(project, mode.slug).map(
        skill => `${skill.name}: ${skill.description}`
      )
    )
  });
}

function purposeOf(mode: Mode): string {
  const [firstSentence = ''] = mode.roleDefinition.split(/(?<=\.)\s|\n/);
  return mode.whenToUse || mode.description || firstSentence;
}

export function modes(context: PromptContext): string {
  const { mode, project, tools } = context;
  if (!tools.includes('switch_mode') && !tools.includes('new_task')) {
    return '';
  }
  return fill(modesProse, context, {
    mode: mode.slug,
    otherModes: list(
      project.modes
        .filter(other => other.slug !== mode.slug)
        .map(other => `${other.slug}: ${purposeOf(other)}`)
    )
  });
}

function capitalized(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}

export function rules(context: PromptContext): string {
  const { language } = context.system;
  const { noShell } = context;
  return fill(rulesProse, context, {
    kernelLanguage: capitalized(language) || "the notebook's language",
    pip: language === 'python' && !noShell,
    r: language === 'r',
    otherLanguage: language !== 'python' && language !== 'r',
    noShell,
    hideVendor: context.hideVendor
  });
}

/** What a package can do changes with its minor version. */
function withoutPatch(version: string): string {
  return version.split('.', 2).join('.');
}

export function systemInformation(context: PromptContext): string {
  const { language, languageVersion = '', packages, ...facts } = context.system;
  // Elsewhere commands run in Bash, whatever the user's own shell is.
  const shell = facts.os === 'Windows' ? facts.shell : 'bash';
  const text = fill(systemProse, context, {
    ...facts,
    // It differs from task to task, which would defeat a provider's cache.
    freeMemory: undefined,
    shell: facts.os && !context.noShell ? shell : undefined,
    languageAndVersion: `${capitalized(language)} ${languageVersion}`.trim(),
    packages: Object.entries(packages ?? {})
      .map(([name, version]) => `${name} ${withoutPatch(version)}`)
      .join(', ')
  });
  // With no kernel, only the heading is left.
  return text.includes('\n') ? text : '';
}

export function objective(context: PromptContext): string {
  const { subtask } = context;
  return fill(objectiveProse, context, { subtask, topLevel: !subtask });
}

export function titleOf(rule: Rule): string {
  return `Rules from ${labelOf(rule.source)}`;
}

export function customInstructions(context: PromptContext): string {
  const { mode, project } = context;
  const { name, chosen } = project.language;
  const block = (title: string, text: string): string =>
    text.trim() && `\n## ${title}\n${text.trim()}\n`;
  const rulesFrom = (kind: Rule['kind']): string =>
    rulesOf(project, mode.slug)
      .filter(rule => rule.kind === kind)
      .map(rule => block(titleOf(rule), rule.text))
      .join('');
  return fill(customProse, context, {
    chosenLanguage: chosen && name,
    defaultLanguage: !chosen && name,
    globalInstructions: block('From the user', project.globalInstructions),
    modeInstructions: block('In this mode', mode.instructions),
    modeRules: rulesFrom('mode'),
    ignoreHeading: project.hasIgnoreFile && '\n## Ignored files\n',
    agentsRules: rulesFrom('agents'),
    generalRules: rulesFrom('general'),
    notebookRules: rulesFrom('notebook')
  });
}
