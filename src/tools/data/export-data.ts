import { z } from 'zod';
import { Refusal } from '../../base/errors';
import { ResolvedPath } from '../../workspace/files';
import { hasRemoteKernel } from '../../workspace/system-info';
import { inPython, proposeAnalysisCell } from '../analysis-cell';
import { nameOf } from '../file-paths';
import { notebookArgument } from '../target';
import { defineTool, ToolContext } from '../tool';

const EXTENSIONS = {
  csv: ['csv', 'tsv'],
  excel: ['xlsx'],
  parquet: ['parquet', 'pq'],
  json: ['json', 'jsonl', 'ndjson']
};

/** Extensions that promise something else than these formats would put in the file. */
const MISLEADING = /^(ipynb|xls[bm]?|ods|feather|pkl|gz|bz2|xz|zip|zst|tar)$/;

export const exportData = defineTool({
  name: 'export_data',
  description: 'Save as csv, xlsx, parquet or json',
  schema: z.object({
    data: z.string(),
    path: z.string(),
    format: z.string().optional(),
    notebook: notebookArgument
  }),
  group: 'data',
  available: inPython,
  async prepare({ data, path, format, notebook }, context) {
    const { files } = context.workspace;
    if (await hasRemoteKernel(context.workspace, context.signal)) {
      throw new Refusal(
        "The kernel is on another machine, and cannot write to the Jupyter server's folders. To save the file on the kernel's machine, use execute_cell, and tell the user where it is."
      );
    }
    const file = await files.resolve(path);
    if (file.kind === 'folder') {
      throw new Refusal(`${nameOf(file)} is a folder. Add a file name.`);
    }
    const proposal = await proposeAnalysisCell(context, {
      title: context.trans.__('Export %1 to %2', data, file.path),
      writer: 'export_cell',
      args: {
        data,
        format: formatOf(file, format),
        file: file.absolute,
        folder: (await files.resolve('.')).absolute
      },
      notebook
    });
    return {
      ...proposal,
      writes: [file.path],
      caution: cautionFor(file, context),
      async run(control) {
        const now = await files.resolve(path);
        if (file.kind === 'missing' && now.kind !== 'missing') {
          throw new Refusal(
            `${nameOf(file)} has been created meanwhile, so the cell was added but not run. Ask the user before you overwrite it.`
          );
        }
        return proposal.run(control);
      }
    };
  }
});

function formatWith(name: string): string | undefined {
  return Object.entries(EXTENSIONS).find(
    ([format, extensions]) => format === name || extensions.includes(name)
  )?.[0];
}

function formatOf(file: ResolvedPath, given: string | undefined): string {
  const extension = /\.([^./]+)$/.exec(file.path)?.[1]?.toLowerCase() ?? '';
  const implied = formatWith(extension);
  const format = given ? formatWith(given.toLowerCase()) : implied;
  const fits = implied
    ? format === implied
    : format !== 'excel' && !MISLEADING.test(extension);
  if (!format || !fits) {
    throw new Refusal(
      `Cannot write ${file.relative}${given ? ` as ${given}` : ''}. The formats are csv (.csv, .tsv), excel (.xlsx), parquet (.parquet) and json (.json, .jsonl): end the path accordingly.`
    );
  }
  return format;
}

function cautionFor(
  file: ResolvedPath,
  { trans }: ToolContext
): string | undefined {
  if (file.kind === 'file') {
    return trans.__('This overwrites %1, which cannot be undone.', file.path);
  }
  return file.protected
    ? trans.__('%1 controls how Sidecell behaves.', file.path)
    : undefined;
}
