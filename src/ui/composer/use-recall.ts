import { KeyboardEvent } from 'react';
import { MessageDraft } from '../../composer/drafts/message-draft';
import { useChat, useServices } from '../services';

/**
 * Up and Down walk through earlier messages, from an empty box and while one stands unchanged.
 * Gives a handler that says whether the key was used.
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
      entry.type === 'user' ? entry.text : []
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
