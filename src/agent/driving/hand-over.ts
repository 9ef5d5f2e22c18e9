import type { TurnContext } from '../turn-context';
import { deliverable } from '../turn-mode';

/** Why a turn is aborted when another driver goes on with it. Nothing is then ended or interrupted. */
export class HandOver extends Error {}

export function throwIfHandedOver(signal: AbortSignal): void {
  if (signal.reason instanceof HandOver) {
    throw signal.reason;
  }
}

/** Whether the log and the server hold all that another driver needs to go on from this moment. */
export function mayHandOver({
  activity: { phase, question },
  inbox,
  log,
  unfinished
}: Pick<TurnContext, 'activity' | 'inbox' | 'log' | 'unfinished'>): boolean {
  if (question && question.kind !== 'slow') {
    return log.state.openCalls[0]?.stage !== 'started';
  }
  if (deliverable(inbox, log).length > 0) {
    return false;
  }
  if (phase.name !== 'calling') {
    return phase.name === 'preparing' || phase.name === 'requesting';
  }
  // A prompt can be answered only by the connection that sent the code.
  return (
    !phase.awaitsInput &&
    [...unfinished.values()].some(({ run }) => run === phase.kept)
  );
}
