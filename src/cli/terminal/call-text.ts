import { structuredPatch } from 'diff';
import { Change } from '../../notebook/change';
import { CallView } from '../../task/entry';
import { indented } from './output';

/** All that a call would do: its changes as diffs, and any code that they do not show. */
export function callText({ title, changes, code, detail }: CallView): string {
  const shown = changes.some(it => 'after' in it && it.after === code);
  const parts = [
    ...changes.map(changeText),
    code !== undefined &&
      (shown ? 'Then it runs.' : `Runs:\n${indented(code)}`),
    detail
  ];
  return [title, ...parts].filter(Boolean).join('\n');
}

function changeText(change: Change): string {
  if (change.kind === 'create-notebook') {
    return `New notebook ${change.path}`;
  }
  if (change.kind === 'file') {
    return `File ${change.path}:\n${diff(change.before ?? '', change.after)}`;
  }
  const cell = `${change.cellType} cell ${change.cellId}${change.notebook ? ` of ${change.notebook}` : ''}`;
  switch (change.kind) {
    case 'insert':
      return `New ${cell}:\n${diff('', change.after)}`;
    case 'edit':
      return `Edit ${cell}:\n${diff(change.before, change.after)}`;
    case 'delete':
      return `Delete ${cell}:\n${diff(change.before, '')}`;
    case 'move':
      return `Move ${cell} ${change.after ? `below ${change.after}` : 'to the top'}`;
  }
}

function diff(before: string, after: string): string {
  const ended = (text: string): string => text && text.replace(/\n?$/, '\n');
  const { hunks } = structuredPatch('', '', ended(before), ended(after));
  return indented(
    hunks
      .map(({ lines }) =>
        lines.map(line => `${line[0]} ${line.slice(1)}`).join('\n')
      )
      .join('\n…\n')
  );
}
