import { z } from 'zod';
import { Refusal } from '../../base/errors';
import { defineTool } from '../tool';
import { otherMode, withDestination } from './other-mode';

export const switchMode = defineTool({
  name: 'switch_mode',
  description: 'Ask to change mode.',
  group: 'always',
  effect: 'delegate',
  schema: z.object({ mode: z.string() }),
  async prepare(args, context) {
    const { mode, caution } = otherMode(args.mode, context);
    if (mode === context.mode) {
      throw new Refusal(`You are in ${mode.slug} already.`);
    }
    return {
      title: withDestination(
        context.trans.__('Switch to %1', mode.name),
        mode,
        context
      ),
      caution,
      run: async () => ({
        text: `The mode is now ${mode.slug}.`,
        mode: mode.slug
      })
    };
  }
});
