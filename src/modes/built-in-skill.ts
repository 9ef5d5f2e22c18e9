import body from './built-in/add-mcp-server.md';
import { Procedure } from './project';

export const MCP_SKILL: Procedure = {
  name: 'add-mcp-server',
  description: 'Add an MCP server, or write a new one.',
  body
};
