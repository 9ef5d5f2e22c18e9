import { Translation } from '../base/translation';
import { withLabels } from './attachment';
import { TaskLog } from './log';
import { CallRow, Row } from './rows';

/** A task's conversation as a Markdown document. */
export function markdownOf(log: TaskLog, trans: Translation): string {
  const { title, notebook } = log.state;
  const parts = log.rows.map(row => rowText(row, trans));
  const head = [`# ${title}`, trans.__('Notebook: %1', `\`${notebook}\``)];
  return `${[...head, ...parts].filter(Boolean).join('\n\n')}\n`;
}

function rowText(row: Row, trans: Translation): string {
  switch (row.type) {
    case 'user':
      return row.agent
        ? `## ${row.text}`
        : `## ${trans.__('You')}\n\n${withLabels(row)}\n\n## Sidecell`;
    case 'reply':
      return row.text.trim();
    case 'call':
      return callText(row);
    case 'mode':
      return `*${trans.__('Mode: %1', row.mode)}*`;
    case 'condensed':
      return `*${trans.__('Condensed from %1 to %2 tokens.', row.tokensBefore, row.tokensAfter)}*`;
    case 'reverted':
      return `*${row.redo ? trans.__('Redone: %1', row.titles.join(', ')) : trans.__('Undone: %1', row.titles.join(', '))}*`;
    default:
      return `*${row.text}*`;
  }
}

function callText({ call, view, end }: CallRow): string {
  if (end?.completion !== undefined) {
    return end.completion;
  }
  const written = view?.changes.flatMap(change =>
    ['insert', 'edit', 'file'].includes(change.kind) && 'after' in change
      ? [change.after]
      : []
  );
  const blocks = new Set([
    ...(written ?? []),
    view?.code,
    view?.detail,
    end?.text
  ]);
  return [
    `**${view?.title ?? call.name}**`,
    ...[...blocks].map(text => text && fenced(text))
  ]
    .filter(Boolean)
    .join('\n\n');
}

function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce(
    (length, run) => Math.max(length, run.length),
    2
  );
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}
