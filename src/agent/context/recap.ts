import { withLabels } from '../../task/attachment';
import { TaskEntry } from '../../task/entry';
import { TaskLog } from '../../task/log';
import { todoText } from '../../task/todos';
import { cutMiddle, fitting } from '../../base/budget';
import { firstLine } from '../../base/plain-text';

const SHORTEST_QUOTE = 40;

/** What the model reads in place of the entries before `upTo`. */
export function recapOf(
  log: TaskLog,
  upTo: number,
  summary: string | undefined,
  budget: number
): string {
  const { todos } = log.state;
  const latest = log.entries.findLast(entry => entry.type === 'user');
  const older = log.entries.filter(entry => entry.index < upTo);
  const quotes = usersWords(log.entries, upTo, latest, budget);
  return [
    '[The conversation so far has been condensed. What it did is done: do not repeat it.]',
    quotes && `What the user said earlier:\n${quotes}`,
    `Progress:\n${summary ?? stepsTaken(older, log.entries, budget)}`,
    todos.length > 0 && `Todo list:\n${todoText(todos)}`,
    latest &&
      latest.index < upTo &&
      `The latest request${isDone(latest, log.entries) ? ' (done)' : ''}:\n${withLabels(latest)}`
  ]
    .filter(Boolean)
    .join('\n\n');
}

function isDone(request: TaskEntry, entries: readonly TaskEntry[]): boolean {
  const end = entries.find(
    entry => entry.type === 'turn-ended' && entry.index > request.index
  );
  return end?.type === 'turn-ended' && end.status === 'done';
}

/**
 * Quotes everything that the user said. Long quotes are shortened, the first request
 * least of all.
 */
function usersWords(
  entries: readonly TaskEntry[],
  upTo: number,
  latest: TaskEntry | undefined,
  budget: number
): string {
  const quotes = entries
    .filter(entry => entry.index < upTo && entry !== latest)
    .flatMap(entry => {
      if (entry.type === 'user') {
        return [
          `${isDone(entry, entries) ? '(done) ' : ''}${withLabels(entry)}`
        ];
      }
      return entry.type === 'tool-ended' && entry.said ? [entry.text] : [];
    });
  const share = Math.max(SHORTEST_QUOTE, Math.floor(budget / quotes.length));
  const lines = quotes.map(
    (quote, index) => `- ${cutMiddle(quote, index === 0 ? budget : share)}`
  );
  return cutMiddle(lines.join('\n'), 2 * budget);
}

/** A substitute for a summary: the previous summary, and the first line of each result since. */
function stepsTaken(
  older: readonly TaskEntry[],
  entries: readonly TaskEntry[],
  budget: number
): string {
  const last = entries
    .filter(entry => entry.type === 'condensed')
    .findLast(entry => entry.summary);
  const steps = older.flatMap(entry =>
    entry.type === 'tool-ended' && entry.index >= (last?.upTo ?? 0)
      ? [`- ${firstLine(entry.text, 80)}`]
      : []
  );
  const latest = fitting(steps.join('\n'), Math.floor(budget / 2), 'end');
  return [
    last?.summary,
    `${steps.length} calls were made. The last results:\n${latest}`
  ]
    .filter(Boolean)
    .join('\n');
}
