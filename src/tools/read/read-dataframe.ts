import { z } from 'zod';
import { countTokens, cutMiddle, fitting } from '../../base/budget';
import { Refusal } from '../../base/errors';
import { ResolvedPath } from '../../workspace/files';
import { Kernel } from '../../notebook/kernel';
import { existingFile, nameOf } from '../file-paths';
import { proposeNewCell } from '../new-cell';
import { approved, cautionFor, requireRead } from '../read-approval';
import { notebookArgument, Target } from '../target';
import { defineTool, Proposal, ToolContext } from '../tool';

const IDENTIFIER = /^[\p{XID_Start}_]\p{XID_Continue}*$/u;

/** Of the budget, the share for the cell's own output, and the least for the table. */
const OUTPUT_SHARE = 0.3;
const TABLE_SHARE = 0.25;

/** A small model is slow to read sample rows, and tempted to answer from them. */
const FEW_ROWS_TOKENS = 110;
const ROWS_HEADING = /\n(?:All|First(?: \d+)?) rows?.*:\n/;

const schema = z.object({
  path: z.string(),
  format: z.string().optional(),
  options: z
    .record(z.string(), z.unknown())
    .describe('pandas overrides, e.g. sheet_name')
    .optional(),
  variable: z.string().describe('load it under this name').optional(),
  notebook: notebookArgument
});

const preview = z.object({
  table: z.string(),
  found: z.array(z.string()),
  doubts: z.array(z.string()),
  code: z.string(),
  /** Whether the kernel already has a variable of the wanted name. */
  replaces: z.boolean()
});

type Preview = z.infer<typeof preview>;

export const readDataframe = defineTool({
  name: 'read_dataframe',
  description:
    'Preview a table file (CSV, Excel, Parquet, JSON), with code that reads it right.',
  schema,
  group: 'read',
  effect: 'read',
  available: ({ language }) => language === 'python',
  async prepare({ path, format, options, variable, notebook }, context) {
    if (variable && !IDENTIFIER.test(variable)) {
      throw new Refusal('`variable` must be a plain name, such as df.');
    }
    const { kernel } = (await Target.of(context, notebook)).notebook;
    if (await namesVariable(path, context)) {
      return proposeDescription(path, kernel, context);
    }
    const file = await existingFile(path, context);
    if (/\.ipynb\b/i.test(file.path)) {
      throw new Refusal(`${nameOf(file)} is a notebook. Use read_file.`);
    }
    const { absolute, relative } = file;
    const args = { absolute, relative, format, options, variable };
    const look = (): Promise<Preview> => previewOf(args, kernel, context);
    if (variable) {
      await requireRead(file, 'read_dataframe without `variable`', context);
      return proposeLoad(
        { file, name: variable, notebook, kernel },
        await look(),
        context
      );
    }
    const caution = await cautionFor(file, context);
    return {
      title: context.trans.__('Preview %1', file.path),
      caution,
      run: async () => {
        const found = await look();
        const next = context.codeBlocks
          ? `It is not loaded yet. This code reads it right, so begin with it:\n\`\`\`python\n${found.code}\n\`\`\``
          : `Nothing is loaded yet. Give \`variable\` to add and run this cell:\n${found.code}`;
        const table = context.codeBlocks
          ? withRowsWithin(found.table, FEW_ROWS_TOKENS)
          : found.table;
        const text = report(file, { ...found, table }, next, context.budget);
        return { text, files: caution ? approved(file) : undefined };
      }
    };
  }
});

/** The kernel unpacks the file, and hands back bytes that are not plain UTF-8 for the companion to name. */
async function previewOf(
  args: Record<string, unknown>,
  kernel: Kernel,
  { workspace, signal }: ToolContext
): Promise<Preview> {
  const first = preview
    .or(z.object({ undecoded: z.string() }))
    .parse(await kernel.call('tables.preview', args, signal));
  if (!('undecoded' in first)) {
    return first;
  }
  const detected = await workspace.files.encodingOf(first.undecoded);
  if (!detected) {
    throw new Refusal(
      'This is a binary file, in no format that read_dataframe knows.'
    );
  }
  return preview.parse(
    await kernel.call('tables.preview', { ...args, detected }, signal)
  );
}

async function namesVariable(
  path: string,
  { workspace }: ToolContext
): Promise<boolean> {
  return (
    IDENTIFIER.test(path) &&
    (await workspace.files.resolve(path)).kind !== 'file'
  );
}

function proposeDescription(
  name: string,
  kernel: Kernel,
  { trans, signal }: ToolContext
): Proposal {
  return {
    title: trans.__('Describe %1', name),
    run: async () => {
      const table = await kernel.call('tables.describe', { name }, signal);
      return { text: `The variable ${name}: ${z.string().parse(table)}` };
    }
  };
}

interface Load {
  file: ResolvedPath;
  name: string;
  /** The call's own argument. */
  notebook: string | undefined;
  kernel: Kernel;
}

async function proposeLoad(
  { file, name, notebook, kernel }: Load,
  found: Preview,
  context: ToolContext
): Promise<Proposal> {
  const { trans, budget, signal } = context;
  const cell = await proposeNewCell(
    { ...context, budget: Math.floor(budget * OUTPUT_SHARE) },
    {
      title: trans.__('Load %1 as %2', file.path, name),
      code: `${found.code}\n${name}.head()`,
      notebook
    }
  );
  return {
    ...cell,
    detail: found.replaces
      ? trans.__('This replaces the variable %1.', name)
      : undefined,
    run: async control => {
      const result = await cell.run(control);
      // The preview may be of a sample. It still serves if the kernel has become busy.
      const table = result.failed
        ? found.table
        : await kernel
            .call('tables.describe', { name, rows: 0 }, signal)
            .then(String, () => found.table);
      const ending = [
        `The new cell:\n${found.code}`,
        found.replaces && !result.failed && `It replaced the earlier ${name}.`,
        result.text
      ];
      const text = ending.filter(Boolean).join('\n');
      return {
        ...result,
        text: report(file, { ...found, table }, text, budget)
      };
    }
  };
}

function withRowsWithin(table: string, tokens: number): string {
  const [columns = '', rows = ''] = table.split(ROWS_HEADING, 2);
  if (countTokens(rows) <= Math.max(0, tokens)) {
    return table;
  }
  const kept = fitting(rows, tokens).split('\n');
  // The first line is the header, and the last is cut or empty.
  return kept.length > 2
    ? [columns, 'First rows:', ...kept.slice(0, -1)].join('\n')
    : columns;
}

/** What may be wrong comes first, and the table gives way before the code does. */
function report(
  file: ResolvedPath,
  { table, found, doubts }: Preview,
  ending: string,
  budget: number
): string {
  const notes = [
    `${nameOf(file)}: ${found.join(' ')}`,
    ...doubts.map(doubt => `Check: ${doubt}`)
  ].join('\n');
  const left = budget - countTokens(notes + ending) - 10;
  const advice = (): string => 'the options usecols or columns narrow it';
  const room = Math.max(left, budget * TABLE_SHARE);
  // Sample rows give way before the names and types of the columns do.
  const [columns = ''] = table.split(ROWS_HEADING);
  const shown = cutMiddle(
    withRowsWithin(table, room - countTokens(columns) - 5),
    room,
    advice
  );
  return cutMiddle([notes, shown, ending].join('\n\n'), budget, advice);
}
