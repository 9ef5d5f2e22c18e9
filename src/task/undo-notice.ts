import { cutMiddle } from '../base/budget';
import { outsideEffect } from '../notebook/kernel-undo';
import { EntryOf } from './entry';
import { Limit } from './undo-facts';

const LIST_TOKENS = 100;

function listed(label: string, items: readonly string[]): string {
  return items.length > 0
    ? `${label}: ${cutMiddle(items.join(', '), LIST_TOKENS)}.`
    : '';
}

/** The paths, tables and hosts that code touched may come from private values, so only the user sees them. */
function notRestored({ reason, names }: Limit): string {
  const isNamed = names.length > 0 && !outsideEffect.safeParse(reason).success;
  return listed(
    `Not restored (${reason})`,
    isNamed ? names : ['whatever your code changed']
  );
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
    listed(
      "Left in the user's own version, which may still have your changes",
      [...counted(kept.cells), ...kept.names]
    ),
    ...limits.map(notRestored),
    redo ? '' : 'Do not repeat that work unless you are asked to.'
  ];
  return `[${lines.filter(Boolean).join('\n')}]`;
}
