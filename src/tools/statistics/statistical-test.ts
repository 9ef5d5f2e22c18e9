import { z } from 'zod';
import {
  inPython,
  optionsArgument,
  proposeAnalysisCell
} from '../analysis-cell';
import { notebookArgument } from '../target';
import { defineTool } from '../tool';

const TESTS = [
  'one_sample_t',
  'welch_t',
  'paired_t',
  'mann_whitney',
  'wilcoxon',
  'anova',
  'kruskal',
  'chi_square',
  'fisher',
  'normality',
  'pearson',
  'spearman',
  'kendall',
  'regression'
] as const;

export const statisticalTest = defineTool({
  name: 'statistical_test',
  description:
    "Test a variable's columns, outcome first. options: by (group column), mu",
  schema: z.object({
    data: z.string(),
    test: z.enum(TESTS),
    // An array's columns are numbers, and models send them as such.
    columns: z.array(z.coerce.string()).min(1),
    options: optionsArgument,
    notebook: notebookArgument
  }),
  group: 'statistics',
  available: inPython,
  prepare: ({ notebook, ...args }, context) =>
    proposeAnalysisCell(context, {
      title: context.trans.__(
        'Test %1 in %2',
        args.columns.join(', '),
        args.data
      ),
      writer: 'statistics_cell',
      args,
      notebook
    })
});
