import { KeyboardEvent } from 'react';

/** Safari ends a composition before its Enter arrives, and then reports only this code. */
const COMPOSING_KEY_CODE = 229;

/** Whether Enter was pressed to submit, and not for a new line or to confirm IME text. */
export function isSubmitKey(event: KeyboardEvent): boolean {
  return (
    event.key === 'Enter' &&
    !event.shiftKey &&
    !event.nativeEvent.isComposing &&
    event.keyCode !== COMPOSING_KEY_CODE
  );
}
