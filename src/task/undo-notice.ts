import { cutMiddle } from '../base/budget';
import { EntryOf } from './entry';

const LIST_TOKENS = 100;

function listed(label: string, items: readonly string[]): string {
  return items.length > 0
    ? `${label}: ${cutMiddle(items.join(', '), LIST_TOKENS)}.`
    : '';
}

/** What the model is told of an undo. The cells and variables as they now are come with the next observation. */
export function undoNotice(entry: EntryOf<'reverted'>): string {
  const { redo, titles, report } = entry;
  const { cells, files, variables, kept, limits } = report;
  const counted = (count: number): string[] =>
    count > 0 ? [`${count} cell${count === 1 ? '' : 's'}`] : [];
  const lines = [
    listed(`The user has ${redo ? 'redone' : 'undone'} these calls`, titles),
    listed(redo ? 'In effect again' : 'Back as they were before', [
      ...counted(cells),
      ...files,
      ...variables
    ]),
    listed("Left in the user's own version", [
      ...counted(kept.cells),
      ...kept.names
    ]),
    ...limits.map(({ reason, names }) =>
      listed(`Not restored (${reason})`, names.length > 0 ? names : ['unknown'])
    ),
    redo ? '' : 'Do not repeat that work unless you are asked to.'
  ];
  return `[${lines.filter(Boolean).join('\n')}]`;
}
