import { KeyboardEvent } from 'react';
import { MessageDraft } from '../../composer/drafts/message-draft';
import { useChat, useServices } from '../services';

/**
 * Lets Up and Down recall earlier messages, while the box is empty or holds an unedited
 * one. Returns a handler that says whether it used the key.
 */
export function useRecall(
  draft: MessageDraft
): (event: KeyboardEvent<HTMLTextAreaElement>) => boolean {
  const { drafts } = useServices();
  const { log } = useChat().conversation.root;
  return ({ key, currentTarget: { value, selectionStart } }) => {
    const up = key === 'ArrowUp';
    const lineBeyond = up
      ? value.slice(0, selectionStart)
      : value.slice(selectionStart);
    if ((!up && key !== 'ArrowDown') || lineBeyond.includes('\n')) {
      return false;
    }
    const logged = log.entries.flatMap(entry =>
      entry.type === 'user' && !entry.agent ? entry.text : []
    );
    const latestFirst = [
      ...new Set(['', ...[...logged, ...drafts.sent].reverse()])
    ];
    const position = latestFirst.indexOf(value);
    const next =
      position < 0 ? undefined : latestFirst[position + (up ? 1 : -1)];
    if (next !== undefined) {
      draft.setText(next);
    }
    return next !== undefined;
  };
}
