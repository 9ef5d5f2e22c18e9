import { Mode } from '../modes/mode';
import { UserMessage } from '../task/attachment';
import { TaskLog } from '../task/log';
import { Inbox } from './inbox';

/*
 * A cell action names the mode in which it is answered. The task borrows that mode for the turn,
 * and then goes back to its own.
 */

function requestedMode(log: TaskLog): UserMessage['mode'] {
  return log.entries.findLast(entry => entry.type === 'user')?.mode;
}

/** The mode to go back to after a borrowed one, unless the user or the model has switched since. */
function modeToReturnTo(log: TaskLog): string | undefined {
  const last = log.entries.findLast(
    entry =>
      entry.type === 'mode' || (entry.type === 'tool-ended' && entry.mode)
  );
  return last?.type === 'mode' ? last.returnTo : undefined;
}

/** The mode in which the next ordinary message is answered. */
export function ownMode(log: TaskLog): string {
  return modeToReturnTo(log) ?? log.state.mode;
}

/** Enters the mode that the latest message names, if any. */
export function borrowMode(log: TaskLog): void {
  const mode = requestedMode(log)?.slug;
  if (mode && mode !== log.state.mode) {
    log.add({ type: 'mode', mode, returnTo: ownMode(log) });
  }
}

export function returnMode(log: TaskLog): void {
  const mode = modeToReturnTo(log);
  if (mode) {
    log.add({ type: 'mode', mode, returned: true });
  }
}

/** The waiting messages that can join the turn now. */
export function deliverable(inbox: Inbox, log: TaskLog): UserMessage[] {
  return inbox.waiting.filter(message => !needsOwnTurn(message, log));
}

/**
 * Whether a message must wait for the running turn to end, because the two need different
 * modes.
 */
function needsOwnTurn(message: UserMessage, log: TaskLog): boolean {
  const running =
    !log.state.turnEnd && log.entries.some(({ type }) => type === 'user');
  return running && Boolean(message.mode ?? requestedMode(log)?.readOnly);
}

/** Reduces a mode to reading if the latest message is read-only. No project file can widen that. */
export function limited(mode: Mode, log: TaskLog): Mode {
  const { slug, readOnly } = requestedMode(log) ?? {};
  return readOnly && slug === log.state.mode
    ? { ...mode, groups: [{ name: 'read' }] }
    : mode;
}
