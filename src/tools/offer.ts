import { rightTo } from '../modes/mode';
import { editCell } from './edit/edit-cell';
import { ToolConditions, Tool } from './tool';

const COMPACT = [
  'execute_cell',
  'edit_cell',
  'insert_cell',
  'read_notebook',
  'read_dataframe',
  'attempt_completion'
];

/** In place of the tools that it lacks, a mode that runs no code gets those that hand work on. */
const COMPACT_WITHOUT_CODE = [...COMPACT, 'switch_mode', 'new_task'];

/** The mode's tools and the always-available ones, less those that are switched off or cannot work. */
export function offeredTools(
  tools: readonly Tool[],
  conditions: ToolConditions,
  { compact, disabled }: { compact: boolean; disabled: readonly string[] }
): Tool[] {
  const few = rightTo(conditions.mode, 'execute')
    ? COMPACT
    : COMPACT_WITHOUT_CODE;
  const offered = tools.filter(
    tool =>
      (tool.group === 'always' || rightTo(conditions.mode, tool.group)) &&
      (!compact || few.includes(tool.name) || tool.group === 'mcp') &&
      !disabled.includes(tool.name) &&
      (tool.available?.(conditions) ?? true)
  );
  return compact ? offered.map(simplified) : offered;
}

/** A small model has little room, and fills in whatever argument it is shown. */
function simplified(tool: Tool): Tool {
  if (tool.name === editCell.name) {
    // A server's grammar puts required arguments first. Were `find` optional, it would come after
    // `replace` or not at all, and a fragment would take the place of the whole cell.
    const schema = editCell.schema
      .omit({ notebook: true, cell_type: true })
      .required({ find: true, replace: true });
    const description =
      'Replace the exact, unique text find in a cell. With find "", replace its whole source. run: then run it.';
    return { ...tool, description, schema };
  }
  return COMPACT.includes(tool.name) && 'notebook' in tool.schema.shape
    ? { ...tool, schema: tool.schema.omit({ notebook: true }) }
    : tool;
}
