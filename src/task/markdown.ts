import { Translation } from '../base/translation';
import { Change } from '../notebook/change';
import { withLabels } from './attachment';
import { TaskLog } from './log';
import { CallRow, Row } from './rows';
import { todoText } from './todos';

/** A task's conversation as a Markdown document. */
export function markdownOf(log: TaskLog, trans: Translation): string {
  const { title, notebook, system, todos } = log.state;
  const parts = log.rows.map(row => rowText(row, system?.language, trans));
  const list =
    todos.length > 0 ? [`## ${trans.__('Todos')}`, todoText(todos)] : [];
  const head = [`# ${title}`, trans.__('Notebook: %1', `\`${notebook}\``)];
  return `${[...head, ...parts, ...list].filter(Boolean).join('\n\n')}\n`;
}

function rowText(
  row: Row,
  language: string | undefined,
  trans: Translation
): string {
  switch (row.type) {
    case 'user':
      return row.agent
        ? `## ${row.text}`
        : `## ${trans.__('You')}\n\n${withLabels(row)}\n\n## Sidecell`;
    case 'reply':
      return row.text.trim();
    case 'call':
      return callText(row, language);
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

function callText({ call, view, end }: CallRow, language = ''): string {
  if (end?.completion !== undefined) {
    return end.completion;
  }
  const codeLanguage = call.name === 'execute_command' ? 'sh' : language;
  const blocks = [
    ...(view?.changes ?? []).map(change => writtenBy(change, language)),
    fenced(view?.code, codeLanguage),
    fenced(view?.detail),
    fenced(end?.text)
  ];
  return [`**${view?.title ?? call.name}**`, ...new Set(blocks)]
    .filter(Boolean)
    .join('\n\n');
}

function writtenBy(change: Change, language: string): string {
  if (change.kind === 'file') {
    return fenced(change.after, /\.(\w+)$/.exec(change.path)?.[1]);
  }
  if (change.kind !== 'insert' && change.kind !== 'edit') {
    return '';
  }
  const languages = { code: language, markdown: 'markdown', raw: '' };
  return fenced(change.after, languages[change.cellType]);
}

function fenced(text: string | undefined, language = ''): string {
  if (!text) {
    return '';
  }
  const longest = (text.match(/`+/g) ?? []).reduce(
    (length, run) => Math.max(length, run.length),
    2
  );
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}
