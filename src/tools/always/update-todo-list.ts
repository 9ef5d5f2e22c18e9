import { z } from 'zod';
import { todo } from '../../task/entry';
import { openTodos } from '../../task/todos';
import { defineTool } from '../tool';

export const updateTodoList = defineTool({
  name: 'update_todo_list',
  description:
    'Replace the list. Only for 6+ steps. Complete only what is verified.',
  group: 'always',
  schema: z.object({ todos: z.array(todo) }),
  async prepare({ todos }, { trans }) {
    const done = todos.length - openTodos(todos).length;
    return {
      title: trans.__('Todos: %1 of %2 done', done, todos.length),
      run: async () => ({
        text: `${done} of ${todos.length} todos are done.`,
        todos
      })
    };
  }
});
