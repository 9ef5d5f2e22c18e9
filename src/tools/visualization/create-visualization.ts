import { z } from 'zod';
import {
  column,
  columns,
  inPython,
  proposeAnalysisCell
} from '../analysis-cell';
import { jsonArgument, withoutNulls } from '../json-argument';
import { notebookArgument } from '../target';
import { defineTool } from '../tool';

/** Which of them a chart can use is checked in the kernel, whose error lists them. */
const options = z
  .looseObject({
    x: columns,
    y: columns,
    color: column,
    columns,
    aggregate: z.enum(['mean', 'sum', 'median', 'min', 'max', 'count']),
    bins: z.int().min(1).max(1000),
    log_x: z.boolean(),
    log_y: z.boolean(),
    title: z.string(),
    x_label: z.string(),
    y_label: z.string()
  })
  .partial();

export const createVisualization = defineTool({
  name: 'create_visualization',
  description: 'options: JSON of x, y, color (≤10 values), aggregate, title',
  schema: z.object({
    data: z.string(),
    chart_type: z.enum([
      'line',
      'bar',
      'scatter',
      'histogram',
      'box',
      'heatmap'
    ]),
    options: jsonArgument(z.preprocess(withoutNulls, options)).optional(),
    notebook: notebookArgument
  }),
  group: 'visualization',
  available: inPython,
  prepare: ({ notebook, options = {}, ...args }, context) =>
    proposeAnalysisCell(context, {
      title: context.trans.__('Chart %1', args.data),
      writer: 'chart_cell',
      args: { ...args, options },
      notebook
    })
});
