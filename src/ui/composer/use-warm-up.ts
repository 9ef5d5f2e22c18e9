import { RefObject, useEffect } from 'react';
import { Conversation } from '../../agent/conversation';

/**
 * Prepares the next request before it is sent. The kernel is asked as soon as the focus is in
 * `composer`, since a pasted message leaves no time. The endpoint is left alone until there is a draft.
 */
export function useWarmUp(
  conversation: Conversation,
  composer: RefObject<HTMLElement>,
  hasDraft: boolean
): void {
  useEffect(() => {
    const node = composer.current;
    const askKernel = (): void => {
      if (isAtRest(conversation) && node?.matches(':focus-within')) {
        void conversation.root.active.askKernel();
      }
    };
    askKernel();
    node?.addEventListener('focusin', askKernel);
    return () => node?.removeEventListener('focusin', askKernel);
  }, [conversation, composer]);

  const isTyping = hasDraft && isAtRest(conversation);
  useEffect(() => {
    if (isTyping) {
      void conversation.root.active.warmUp();
    }
  }, [conversation, isTyping]);
}

function isAtRest({ busy, driver }: Conversation): boolean {
  return !busy && !driver;
}
