import { z } from 'zod';
import { defineTool } from '../tool';

export const askFollowupQuestion = defineTool({
  name: 'ask_followup_question',
  description:
    'Ask only what you cannot find out or safely assume. Suggest 2-4 answers.',
  group: 'always',
  waits: true,
  schema: z.object({
    question: z.string().min(1),
    suggestions: z.array(z.string()).default([])
  }),
  async prepare({ question, suggestions }, { trans }) {
    return {
      title: trans.__('Question'),
      detail: question,
      async run(control) {
        const said = await control.ask(question, suggestions);
        return { text: `The user answered: ${said}`, said };
      }
    };
  }
});
