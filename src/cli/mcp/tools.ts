import type { Tool as McpTool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { TOOLS } from '../../tools';
import { BOUND_TOOLS, NOTEBOOK_TOOLS } from '../../tools/outside';
import { specOf } from '../../tools/spec';
import { Tool } from '../../tools/tool';

const notebook = z
  .string()
  .optional()
  .describe(
    'Path of the .ipynb file. Needed unless you use only the one that is open in JupyterLab.'
  );

/** Sidecell's tools as MCP lists them. If they are `bound`, they have a notebook of their own. */
export function listedTools(bound: boolean): McpTool[] {
  const names = bound ? BOUND_TOOLS : NOTEBOOK_TOOLS;
  return TOOLS.filter(({ name }) => names.includes(name)).map(tool => {
    const spec = specOf(bound ? tool : namingItsNotebook(tool));
    return {
      name: spec.name,
      description: spec.description,
      inputSchema: { ...spec.parameters, type: 'object' },
      annotations: { readOnlyHint: tool.group === 'read' }
    };
  });
}

function namingItsNotebook(tool: Tool): Tool {
  const argument =
    tool.name === 'create_notebook'
      ? notebook.describe('An open notebook, in which the user can approve.')
      : notebook;
  return { ...tool, schema: tool.schema.extend({ notebook: argument }) };
}
