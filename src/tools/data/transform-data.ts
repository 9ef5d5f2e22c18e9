import { z } from 'zod';
import { inPython, proposeAnalysisCell } from '../analysis-cell';
import { notebookArgument } from '../target';
import { defineTool } from '../tool';

export const transformData = defineTool({
  name: 'transform_data',
  description:
    "Make a new table from a variable. Steps: {filter:'a>1'} {select|sort|drop_missing:[col]} {derive|fill:{col:…}} {group:[col],aggregate:{col:'sum'}}",
  schema: z.object({
    data: z.string(),
    steps: z.array(z.record(z.string(), z.unknown())).min(1),
    variable: z.string().optional(),
    notebook: notebookArgument
  }),
  group: 'data',
  available: inPython,
  prepare: ({ notebook, ...args }, context) =>
    proposeAnalysisCell(context, {
      title: context.trans.__('Transform %1', args.data),
      writer: 'transform_cell',
      args,
      notebook
    })
});
