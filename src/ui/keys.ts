import { KeyboardEvent } from 'react';

/** Safari ends a composition before its Enter arrives, and then reports only this code. */
const COMPOSING_KEY_CODE = 229;

/** Whether a key belongs to an IME, which is composing text. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.nativeEvent.isComposing || event.keyCode === COMPOSING_KEY_CODE;
}

/** Whether Enter was pressed to submit, and not for a new line or to confirm IME text. */
export function isSubmitKey(event: KeyboardEvent): boolean {
  return event.key === 'Enter' && !event.shiftKey && !isComposing(event);
}
