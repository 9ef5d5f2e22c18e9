import { z } from 'zod';
import { cutMiddle } from '../../base/budget';
import { Refusal } from '../../base/errors';
import { Kernel } from '../../notebook/kernel';
import { listVariables } from '../../notebook/variables';
import { nameOf } from '../file-paths';
import { proposeNewCell } from '../new-cell';
import { approved, cautionFor, requireRead } from '../read-approval';
import { notebookArgument, Target } from '../target';
import { defineTool, Proposal, ToolContext } from '../tool';
import { placeOf } from './table-files';
import { description, Previews, previewsOf } from './table-previews';
import { previewsText, reportText } from './table-report';

const IDENTIFIER = /^[\p{XID_Start}_]\p{XID_Continue}*$/u;

/** Of the budget, the share for the cell's own output. */
const OUTPUT_SHARE = 0.3;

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
    'Preview a table file, folder, glob or database, with code that reads it right.',
  schema,
  group: 'read',
  effect: 'read',
  acts: ({ variable }) => Boolean(variable),
  available: ({ language }) => language === 'python',
  async prepare({ path, format, options, variable, notebook }, context) {
    if (variable && !IDENTIFIER.test(variable)) {
      throw new Refusal('`variable` must be a plain name, such as df.');
    }
    const target = (await Target.of(context, notebook)).notebook;
    const { kernel } = target;
    if (await namesVariable(path, kernel, context)) {
      return proposeDescription({ name: path, options }, kernel, context);
    }
    const place = await placeOf(path, context);
    const file = place.path;
    if (/\.ipynb\b/i.test(file.path)) {
      throw new Refusal(`${nameOf(file)} is a notebook. Use read_file.`);
    }
    const look = (): Promise<Previews> =>
      previewsOf({ place, format, options, variable }, target, context);
    const label = [file.path, place.pattern].filter(Boolean).join('/') || '.';
    if (variable) {
      await requireRead(file, 'read_dataframe without `variable`', context);
      const load = { label, name: variable, notebook, kernel };
      return proposeLoad(load, await look(), context);
    }
    const caution = await cautionFor(file, context);
    return {
      title: context.trans.__('Preview %1', label),
      caution,
      run: async () => ({
        text: previewsText(await look(), context),
        files: caution ? approved(file) : undefined
      })
    };
  }
});

/** A file of the same name goes before a variable, and a variable before a folder. */
async function namesVariable(
  path: string,
  kernel: Kernel,
  { workspace, signal }: ToolContext
): Promise<boolean> {
  if (!IDENTIFIER.test(path)) {
    return false;
  }
  const { kind } = await workspace.files.resolve(path);
  return kind === 'folder'
    ? Object.hasOwn((await listVariables(kernel, signal)).summaries, path)
    : kind === 'missing';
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
  label: string;
  name: string;
  /** The call's own argument. */
  notebook: string | undefined;
  kernel: Kernel;
}

async function proposeLoad(
  { label, name, notebook, kernel }: Load,
  { groups: [found], notes }: Previews,
  context: ToolContext
): Promise<Proposal> {
  const { trans, budget, signal } = context;
  const cell = await proposeNewCell(
    { ...context, budget: Math.floor(budget * OUTPUT_SHARE) },
    {
      title: trans.__('Load %1 as %2', label, name),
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
      const doubts = [...found.doubts, ...notes];
      const report = { ...found, ...loaded, doubts, ending };
      return { ...result, text: cutMiddle(reportText(report, budget), budget) };
    }
  };
}
