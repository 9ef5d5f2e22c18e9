import { z } from 'zod';
import {
  inPython,
  optionsArgument,
  proposeAnalysisCell
} from '../analysis-cell';
import { notebookArgument } from '../target';
import { defineTool } from '../tool';

export const createVisualization = defineTool({
  name: 'create_visualization',
  description:
    'Chart a variable. options: x, y, color (columns), aggregate, title',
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
    options: optionsArgument,
    notebook: notebookArgument
  }),
  group: 'visualization',
  available: inPython,
  prepare: ({ notebook, ...args }, context) =>
    proposeAnalysisCell(context, {
      title: context.trans.__('Chart %1', args.data),
      writer: 'chart_cell',
      args,
      notebook
    })
});
