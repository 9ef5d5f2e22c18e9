import { closeIcon } from '@jupyterlab/ui-components';
import React, { memo, useSyncExternalStore } from 'react';
import { Todo } from '../../task/entry';
import { openTodos } from '../../task/todos';
import { IconButton, LinkButton } from '../controls/buttons';
import { Fold } from '../controls/fold';
import { InlineEdit } from '../controls/text-box';
import { useEditing } from '../controls/use-editing';
import { useChat } from '../services';
import { useTrans } from '../translation';

/** The todo list, pinned above the chat. The model sees the user's edits at its next step. */
export const Todos = memo(function Todos() {
  const { task } = useChat();
  const { log } = task;
  const todos = useSyncExternalStore(log.subscribe, () => log.state.todos);
  const trans = useTrans();
  const adding = useEditing();
  const open = openTodos(todos);
  const done = todos.length - open.length;
  const current = open.find(({ status }) => status === 'in_progress');
  const now = current?.activeForm ?? (current ?? open[0])?.content;
  return (
    <section className="jp-sidecell-todos" aria-label={trans.__('Todos')}>
      <Fold
        summary={
          <>
            <b>{trans.__('Todos %1/%2', done, todos.length)}</b>
            <span title={now}>{now ?? trans.__('All done')}</span>
          </>
        }
      >
        <ul>
          {todos.map((todo, index) => (
            <TodoItem
              key={`${index} ${todo.content}`}
              todo={todo}
              replace={(...by) =>
                task.setTodos(todos.toSpliced(index, 1, ...by))
              }
            />
          ))}
        </ul>
        {adding.editing ? (
          <InlineEdit
            label={trans.__('New todo')}
            onClose={adding.onClose}
            onSubmit={content =>
              task.setTodos([...todos, { content, status: 'pending' }])
            }
          />
        ) : (
          <LinkButton {...adding.opener}>{trans.__('Add a todo')}</LinkButton>
        )}
      </Fold>
      <progress
        aria-label={trans.__('Todos done')}
        value={done}
        max={todos.length}
      />
    </section>
  );
});

function TodoItem(props: {
  todo: Todo;
  replace: (...by: Todo[]) => void;
}): JSX.Element {
  const { todo, replace } = props;
  const { content, status } = todo;
  const trans = useTrans();
  const { editing, opener, onClose } = useEditing();
  return (
    <li data-status={status} aria-current={status === 'in_progress' && 'step'}>
      <input
        type="checkbox"
        aria-label={content}
        checked={status === 'completed'}
        onChange={({ target }) =>
          replace({ ...todo, status: target.checked ? 'completed' : 'pending' })
        }
      />
      {editing ? (
        <InlineEdit
          label={trans.__('Todo')}
          initial={content}
          onClose={onClose}
          onSubmit={content => replace({ content, status })}
        />
      ) : (
        <button
          className="jp-sidecell-todo-text"
          title={trans.__('Edit')}
          {...opener}
        >
          {content}
        </button>
      )}
      <IconButton
        icon={closeIcon}
        label={trans.__('Remove "%1"', content)}
        onClick={() => replace()}
      />
    </li>
  );
}
