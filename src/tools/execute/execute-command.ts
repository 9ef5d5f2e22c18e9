import { z } from 'zod';
import { proposeCommand } from '../command';
import { defineTool } from '../tool';

export const executeCommand = defineTool({
  name: 'execute_command',
  description: 'Run a shell command, if no other tool will do. No stdin.',
  schema: z.object({ command: z.string() }),
  group: 'execute',
  effect: 'execute',
  prepare: async ({ command }, context) => proposeCommand(command, context)
});
