import { Todo } from './entry';

const BOXES = { pending: '[ ]', in_progress: '[-]', completed: '[x]' };

/** The list as a Markdown checklist. */
export function todoText(todos: readonly Todo[]): string {
  return todos
    .map(({ status, content }) => `- ${BOXES[status]} ${content}`)
    .join('\n');
}

export function openTodos(todos: readonly Todo[]): Todo[] {
  return todos.filter(({ status }) => status !== 'completed');
}
