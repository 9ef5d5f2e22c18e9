import { z } from 'zod';
import { countTokens, cutMiddle } from '../../base/budget';
import { Refusal } from '../../base/errors';
import { ResolvedPath } from '../../workspace/files';
import { Kernel } from '../../notebook/kernel';
import { existingFile, nameOf } from '../file-paths';
import { proposeNewCell } from '../new-cell';
import { approved, cautionFor, requireRead } from '../read-approval';
import { notebookArgument, Target } from '../target';
import { defineTool, Proposal, ToolContext } from '../tool';
import {
  description,
  preview,
  Preview,
  reportText,
  rowsWithin
} from './table-report';

const IDENTIFIER = /^[\p{XID_Start}_]\p{XID_Continue}*$/u;

/** Of the budget, the share for the cell's own output, and the most for the code. */
const OUTPUT_SHARE = 0.3;
const CODE_SHARE = 0.8;

/** A small model is slow to read sample rows, and tempted to answer from them. */
const FEW_ROWS_TOKENS = 115;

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
      return proposeDescription({ name: path, options }, kernel, context);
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
        const text = previewText(nameOf(file), await look(), context);
        return { text, files: caution ? approved(file) : undefined };
      }
    };
  }
});

function previewText(
  title: string,
  found: Preview,
  { codeBlocks, budget }: ToolContext
): string {
  const withCode = codeBlocks
    ? `It is not loaded yet. This code reads it right, so begin with it:\n\`\`\`python\n${found.code}\n\`\`\``
    : `Nothing is loaded yet. Give \`variable\` to add and run this cell:\n${found.code}`;
  // A part of the code would be copied as if it were all.
  const ending =
    countTokens(withCode) <= budget * CODE_SHARE
      ? withCode
      : 'The code that reads it right is long. Give read_dataframe `variable` to add it as a cell.';
  const rows = codeBlocks
    ? rowsWithin(found.rows, FEW_ROWS_TOKENS)
    : found.rows;
  return reportText({ ...found, title, rows, ending }, budget);
}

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
  args: { name: string; options?: Record<string, unknown> },
  kernel: Kernel,
  { trans, signal, budget }: ToolContext
): Proposal {
  return {
    title: trans.__('Describe %1', args.name),
    run: async () => {
      const table = await kernel.call('tables.describe', args, signal);
      const title = `The variable ${args.name}`;
      return {
        text: reportText({ ...description.parse(table), title }, budget)
      };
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
      code: found.isFrame ? `${found.code}\n${name}.head()` : found.code,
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
      const loaded = result.failed
        ? found
        : await kernel.call('tables.describe', { name, rows: 0 }, signal).then(
            answer => description.parse(answer),
            () => found
          );
      const ending = [
        `The new cell:\n${found.code}`,
        found.replaces && !result.failed && `It replaced the earlier ${name}.`,
        result.text
      ]
        .filter(Boolean)
        .join('\n');
      const report = { ...found, ...loaded, title: nameOf(file), ending };
      return { ...result, text: cutMiddle(reportText(report, budget), budget) };
    }
  };
}
