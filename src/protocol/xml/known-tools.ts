import { TOOLS } from '../../tools';
import { OTHER_NAMES } from '../../tools/other-names';

const MCP = /^(mcp_\w+_|(use|access)_mcp_)/;

/** A call to such a tool is refused if it is not offered, and not shown as prose. */
export function isKnownTool(name: string): boolean {
  return (
    TOOLS.some(tool => tool.name === name) ||
    OTHER_NAMES.has(name) ||
    MCP.test(name)
  );
}
