import { z } from 'zod';
import { columns, inPython, proposeAnalysisCell } from '../analysis-cell';
import { jsonArgument, withoutNulls } from '../json-argument';
import { notebookArgument } from '../target';
import { defineTool } from '../tool';

const USAGE =
  'Each step is one of {"filter": "age >= 18"}, {"select": ["a", "b"]}, {"derive": {"total": "price * qty"}}, {"fill": {"a": 0, "b": "median"}} (a value, or mean, median, mode or ffill), {"drop_missing": ["a"]} ([] for any column), {"sort": ["a", "-b"]} (- for descending), {"group": ["a"], "aggregate": {"b": "sum", "c": ["min", "max"]}}';

const someColumns = columns.refine(it => [it].flat().length > 0, USAGE);
const byColumn = z
  .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
  .refine(it => Object.keys(it).length > 0, USAGE);

const step = z.union(
  [
    z.strictObject({ filter: z.string() }),
    z.strictObject({ select: someColumns }),
    z.strictObject({ sort: someColumns }),
    z.strictObject({ drop_missing: columns }),
    z.strictObject({ derive: byColumn }),
    z.strictObject({ fill: byColumn }),
    z.strictObject({
      group: someColumns,
      aggregate: z.record(z.string(), columns).optional()
    })
  ],
  USAGE
);

export const transformData = defineTool({
  name: 'transform_data',
  description:
    "steps: JSON list of {filter:expr} {derive:{col:expr}} {fill:{col:value}} {select|sort|drop_missing:[col]} {group:[col],aggregate:{col:'sum'}}. expr: pandas query or pl.col code",
  schema: z.object({
    data: z.string(),
    steps: jsonArgument(z.array(z.preprocess(withoutNulls, step)).min(1)),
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
