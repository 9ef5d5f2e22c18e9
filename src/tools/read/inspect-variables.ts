import { z } from 'zod';
import { countTokens, cutMiddle, fairShare, fitting } from '../../base/budget';
import { Kernel } from '../../notebook/kernel';
import {
  describeVariables,
  hasHelpers,
  listVariables
} from '../../notebook/variables';
import { notebookArgument, Target } from '../target';
import { defineTool, ToolContext, ToolResult } from '../tool';

const MOST_NAMES = 20;
/** Room for the line that says what was left out. */
const NOTE_TOKENS = 40;

export const inspectVariables = defineTool({
  name: 'inspect_variables',
  description: 'List variables, or describe those named.',
  group: 'read',
  effect: 'read',
  schema: z.object({
    names: z.array(z.string()).optional(),
    notebook: notebookArgument
  }),
  available: ({ language }) => hasHelpers(language),
  async prepare(args, context) {
    const { kernel } = (await Target.of(context, args.notebook)).notebook;
    const names = [...new Set(args.names?.map(name => name.trim()))];
    if (names.length === 0) {
      return {
        title: context.trans.__('List variables'),
        run: () => list(kernel, context)
      };
    }
    return {
      title: context.trans.__('Inspect %1', names.join(', ')),
      run: () => describe(kernel, names, context)
    };
  }
});

async function list(
  kernel: Kernel,
  { budget, signal }: ToolContext
): Promise<ToolResult> {
  const entries = Object.entries(
    (await listVariables(kernel, signal)).summaries
  );
  const text = linesOf(entries).trimEnd() || 'The kernel has no variables.';
  return {
    text: countTokens(text) <= budget ? text : abridge(entries, budget)
  };
}

type Entry = [name: string, summary: string];

function linesOf(entries: Entry[]): string {
  return entries.map(([name, summary]) => `${name}: ${summary}\n`).join('');
}

/** Tables and arrays in full as far as they fit, then only names. The latest come first. */
function abridge(entries: Entry[], budget: number): string {
  const isShaped = ([, summary]: Entry): boolean => summary.includes('×');
  const latest = [...entries].reverse();
  const ranked = [
    ...latest.filter(isShaped),
    ...latest.filter(entry => !isShaped(entry))
  ];
  const room = budget - NOTE_TOKENS;
  const full = fitting(linesOf(ranked), room / 2)
    .split('\n')
    .slice(0, -1);
  const rest = ranked.slice(full.length).map(([name]) => `${name}, `);
  const named = fitting(rest.join(''), room / 2)
    .split(', ')
    .slice(0, -1);
  const left = rest.length - named.length;
  return [
    ...full,
    `Also: ${named.join(', ')}${left > 0 ? ` and ${left} more` : ''}`,
    `[${entries.length} variables are too many to list in full. Give "names" for details.]`
  ].join('\n');
}

async function describe(
  kernel: Kernel,
  names: string[],
  { budget, signal }: ToolContext
): Promise<ToolResult> {
  const descriptions = await describeVariables(
    kernel,
    names.slice(0, MOST_NAMES),
    signal
  );
  const texts = descriptions.map(({ text }) => text);
  const share = fairShare(
    budget - NOTE_TOKENS - 2 * texts.length,
    texts.map(countTokens)
  );
  const advice =
    texts.length > 1 ? (): string => 'inspect it alone' : undefined;
  const parts = texts.map(text => cutMiddle(text, share, advice));
  if (names.length > MOST_NAMES) {
    parts.push(
      `[Only the first ${MOST_NAMES} names are described. Ask again for the others.]`
    );
  }
  return {
    text: parts.join('\n\n'),
    failed: !descriptions.some(({ found }) => found)
  };
}
