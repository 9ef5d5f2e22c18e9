import { z } from 'zod';
import { proposeCommand } from '../command';
import { executeCommand } from '../execute/execute-command';
import { defineTool } from '../tool';

export const attemptCompletion = defineTool({
  name: 'attempt_completion',
  description: 'Present the result. command: a shell check to pass first.',
  group: 'always',
  schema: z.object({
    result: z.string().min(1),
    command: z.string().optional()
  }),
  async prepare({ result, command }, context) {
    const { depth, trans } = context;
    const check = command?.trim()
      ? proposeCommand(command, context)
      : undefined;
    return {
      title:
        depth > 0
          ? trans.__("Return the subtask's result")
          : trans.__('Result'),
      effect: depth > 0 ? 'delegate' : undefined,
      code: check?.code,
      actsAs: check && executeCommand.name,
      outside: check?.outside,
      detail: result,
      async run(control) {
        const checked = await check?.run(control);
        if (checked?.failed) {
          return {
            text: `The check failed, so the result was not presented. ${checked.text}`,
            failed: true
          };
        }
        return {
          text: `The result was presented. ${checked?.text ?? ''}`.trim(),
          completion: result
        };
      }
    };
  }
});
