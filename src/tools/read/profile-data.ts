import { z } from 'zod';
import { inPython } from '../analysis-cell';
import { notebookArgument, Target } from '../target';
import { defineTool } from '../tool';

export const profileData = defineTool({
  name: 'profile_data',
  description: "Check a table variable's quality",
  schema: z.object({ data: z.string(), notebook: notebookArgument }),
  group: 'read',
  effect: 'read',
  available: inPython,
  async prepare({ data, notebook }, context) {
    const { kernel } = (await Target.of(context, notebook)).notebook;
    return {
      title: context.trans.__('Profile %1', data),
      run: async () => ({
        text: z
          .string()
          .parse(
            await kernel.call('analysis.profile', { data }, context.signal)
          )
      })
    };
  }
});
