import { forMode, Project, Rule } from '../modes/project';
import { PromptContext } from './context';
import * as sections from './sections';
import { substitute } from './template';

export type { PromptContext };

interface PromptSection {
  name: string;
  text: string;
}

type Layout = Record<string, (context: PromptContext) => string>;

const STANDARD: Layout = {
  role: sections.role,
  formatting: sections.formatting,
  'tool-use': sections.toolUse,
  'tool-guidelines': sections.guidelines,
  'mcp-servers': sections.mcpServers,
  capabilities: sections.capabilities,
  modes: sections.modes,
  rules: sections.rules,
  'system-information': sections.systemInformation,
  objective: sections.objective,
  'custom-instructions': sections.customInstructions
};

/** A small model follows a few sentences, and is lost in more. */
const FOR_CODE_BLOCKS: Layout = {
  role: sections.role,
  'code-blocks': sections.codeBlocks,
  'custom-instructions': sections.customInstructions
};

/** The layout under a `system-prompt-{mode}` file. Without the catalogue no tool could be called. */
function replacedBy(file: string): Layout {
  return {
    role: sections.role,
    'system-prompt-file': context => substitute(file, variablesOf(context)),
    'custom-instructions': sections.customInstructions,
    'tool-use': context =>
      context.codeBlocks ? sections.codeBlocks(context) : context.catalogue
  };
}

function variablesOf(context: PromptContext): Map<string, string> {
  const { mode, project, system } = context;
  return new Map([
    ['workspace', system.workingFolder ?? '.'],
    ['mode', mode.slug],
    ['language', project.language.name],
    ['shell', system.shell ?? 'unknown'],
    ['operatingSystem', system.os ?? 'unknown']
  ]);
}

/** The system prompt is these texts, joined by a blank line. */
export function buildPrompt(context: PromptContext): PromptSection[] {
  const [file] = forMode(context.project.systemPrompts, context.mode.slug);
  const usual = context.codeBlocks ? FOR_CODE_BLOCKS : STANDARD;
  return Object.entries(file ? replacedBy(file.text) : usual)
    .flatMap(([name, text]) => [
      ...(name === 'custom-instructions' ? (context.added ?? []) : []),
      { name, text }
    ])
    .map(({ name, text }) => ({ name, text: text(context).trim() }))
    .filter(section => section.text);
}

/** Those of a project's rules that a prompt holds, in its order. */
export function rulesIn(prompt: PromptSection[], project: Project): Rule[] {
  const text = prompt.map(section => section.text).join('\n');
  const place = (rule: Rule): number =>
    text.indexOf(`## ${sections.titleOf(rule)}\n`);
  return project.rules
    .filter(rule => place(rule) >= 0)
    .sort((a, b) => place(a) - place(b));
}
