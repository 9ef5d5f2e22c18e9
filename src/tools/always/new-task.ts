import { z } from 'zod';
import { todo, Todo } from '../../task/entry';
import { todoText } from '../../task/todos';
import { defineTool } from '../tool';
import { otherMode, withDestination } from './other-mode';

const MAX_DEPTH = 4;

/** The schema asks for strings, but models also send the objects that `update_todo_list` takes. */
const step = z.preprocess(
  item => todo.safeParse(item).data?.content ?? item,
  z.string().min(1)
);

export const newTask = defineTool({
  name: 'new_task',
  description:
    'Delegate large, separate work. It sees only message and the notebook.',
  group: 'always',
  effect: 'delegate',
  waits: true,
  available: ({ depth }) => depth < MAX_DEPTH,
  schema: z.object({
    mode: z.string(),
    message: z.string().min(1),
    todos: z.array(step).default([])
  }),
  async prepare(args, context) {
    const { mode, caution } = otherMode(args.mode, context);
    const todos = args.todos.map((content): Todo => ({
      content,
      status: 'pending'
    }));
    return {
      title: withDestination(
        context.trans.__('Subtask in %1', mode.name),
        mode,
        context
      ),
      detail: `${args.message}\n\n${todoText(todos)}`.trim(),
      caution,
      run: control =>
        control.delegate({ mode: mode.slug, message: args.message, todos })
    };
  }
});
