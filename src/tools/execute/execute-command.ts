import { z } from 'zod';
import { proposeCommand } from '../command';
import { defineTool } from '../tool';

export const executeCommand = defineTool({
  name: 'execute_command',
  description:
    "Run a shell command in the notebook's folder and the kernel's environment. No stdin.",
  schema: z.object({ command: z.string() }),
  group: 'execute',
  effect: 'execute',
  prepare: async ({ command }, context) => proposeCommand(command, context)
});
