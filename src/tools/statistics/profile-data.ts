import { z } from 'zod';
import { inPython, proposeAnalysisCell } from '../analysis-cell';
import { notebookArgument } from '../target';
import { defineTool } from '../tool';

export const profileData = defineTool({
  name: 'profile_data',
  description:
    "Report a variable's distributions, gaps, duplicates, outliers and correlations",
  schema: z.object({ data: z.string(), notebook: notebookArgument }),
  group: 'statistics',
  available: inPython,
  prepare: ({ data, notebook }, context) =>
    proposeAnalysisCell(context, {
      title: context.trans.__('Profile %1', data),
      writer: 'profile_cell',
      args: { data },
      notebook
    })
});
