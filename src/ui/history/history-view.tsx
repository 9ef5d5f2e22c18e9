import React, { useEffect, useState } from 'react';
import { TaskSummary } from '../../task/summary';
import { messageOf } from '../../base/errors';
import { Banner } from '../controls/banner';
import { ActionButton } from '../controls/buttons';
import { HOME } from '../focus';
import { useServices } from '../services';
import { useTrans } from '../translation';
import { HistoryItem } from './history-item';

/** Tasks shown at a time. */
const PAGE = 100;

/** The tasks that match every word of the query, with those of the current notebook first. */
function search(
  tasks: readonly TaskSummary[],
  query: string,
  front: string | undefined
): TaskSummary[] {
  const words = query.toLowerCase().split(/\s+/);
  const inFront = (task: TaskSummary): number =>
    Number(task.notebook === front);
  return tasks
    .filter(({ title, notebook, mode }) => {
      const text = `${title} ${notebook} ${mode}`.toLowerCase();
      return words.every(word => text.includes(word));
    })
    .sort((a, b) => inFront(b) - inFront(a));
}

function useHistory(): {
  tasks?: TaskSummary[];
  error?: string;
  reload: () => void;
} {
  const { agent } = useServices();
  const [state, setState] = useState({});
  const [reloads, setReloads] = useState(0);
  const running = agent.conversations.filter(each => each.running).length;
  useEffect(() => {
    let wanted = true;
    agent.history().then(
      tasks => wanted && setState({ tasks }),
      (error: unknown) => wanted && setState({ error: messageOf(error) })
    );
    return () => {
      wanted = false;
    };
  }, [agent, reloads, running]);
  return { ...state, reload: () => setReloads(count => count + 1) };
}

export function HistoryView(): JSX.Element {
  const { notebooks } = useServices();
  const trans = useTrans();
  const { tasks, error, reload } = useHistory();
  const [query, setQuery] = useState('');
  const [limit, setLimit] = useState(PAGE);
  const found = search(tasks ?? [], query, notebooks.current);
  const shown = found.slice(0, limit);
  return (
    <div className="jp-sidecell-history">
      <input
        {...HOME}
        type="search"
        className="jp-mod-styled"
        aria-label={trans.__('Search tasks')}
        placeholder={trans.__('Search tasks')}
        value={query}
        onChange={({ target }) => setQuery(target.value)}
      />
      <div>
        {error && (
          <Banner kind="error" text={error}>
            <ActionButton onClick={reload}>{trans.__('Retry')}</ActionButton>
          </Banner>
        )}
        {tasks && found.length === 0 && (
          <p className="jp-sidecell-hint" role="status">
            {tasks.length > 0
              ? trans.__('No task matches.')
              : trans.__('There are no tasks yet.')}
          </p>
        )}
        {[...new Set(shown.map(task => task.notebook))].map(notebook => (
          <section key={notebook} aria-label={notebook}>
            <h3>{notebook}</h3>
            <ul>
              {shown
                .filter(task => task.notebook === notebook)
                .map(task => (
                  <HistoryItem key={task.id} task={task} onChange={reload} />
                ))}
            </ul>
          </section>
        ))}
        {found.length > limit && (
          <ActionButton onClick={() => setLimit(limit + PAGE)}>
            {trans.__('Show more')}
          </ActionButton>
        )}
      </div>
    </div>
  );
}
