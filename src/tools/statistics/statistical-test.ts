import { z } from 'zod';
import { inPython, proposeAnalysisCell } from '../analysis-cell';
import { withoutNulls } from '../json-argument';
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

/** An array's columns are numbers, and models send them as such. */
const name = z.coerce.string();

/** Which of them a test can use is checked in the kernel, whose error lists them. */
const options = z
  .looseObject({
    by: name.describe('the column of groups'),
    groups: z.array(name).describe('those to compare, in order'),
    id: name.describe('the column that links pairs'),
    mu: z.number(),
    counts: name.describe('a column of tallies'),
    wide: z.boolean().describe('each column is a sample, or a tally'),
    confidence: z.number().gt(0).lt(1),
    alternative: z.enum(['two-sided', 'less', 'greater'])
  })
  .partial();

export const statisticalTest = defineTool({
  name: 'statistical_test',
  description:
    "Test a variable's columns: one for each sample, or one with `by`. regression: the outcome first; needs statsmodels. fisher: 2×2 only. Correlations: up to 8 columns.",
  schema: z.object({
    data: z.string(),
    test: z.enum(TESTS),
    columns: z.array(name).min(1),
    options: z.preprocess(withoutNulls, options).optional(),
    notebook: notebookArgument
  }),
  group: 'statistics',
  available: inPython,
  prepare: ({ notebook, options = {}, ...args }, context) =>
    proposeAnalysisCell(context, {
      title: context.trans.__(
        'Test %1 in %2',
        args.columns.join(', '),
        args.data
      ),
      writer: 'statistics_cell',
      args: { ...args, options },
      notebook
    })
});
