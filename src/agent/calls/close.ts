import { CallStatus } from '../../task/entry';
import { TaskLog } from '../../task/log';
import { OpenCall } from '../../task/state';

export const NOT_RUN = 'Not run: the turn ended first.';

const ENDINGS: Record<OpenCall['stage'], [CallStatus, string]> = {
  new: ['skipped', NOT_RUN],
  asked: ['stopped', NOT_RUN],
  waiting: ['stopped', 'Stopped before there was an answer.'],
  started: [
    'unknown',
    'Sidecell was cut off while this call ran, so its outcome is unknown. Check the notebook and the variables before you repeat it.'
  ]
};

/** Gives each open call its one result without running it. A call that waits for a subtask stays open. */
export function closeOpenCalls(log: TaskLog): void {
  if (log.state.openCalls[0]?.child) {
    return;
  }
  for (const { call, stage } of log.state.openCalls) {
    const [status, text] = ENDINGS[stage];
    log.add({ type: 'tool-ended', callId: call.id, status, text });
  }
}

export function skipOpenCalls(log: TaskLog, reason: string): void {
  for (const { call } of log.state.openCalls) {
    const text = `Skipped, because ${reason}.`;
    log.add({ type: 'tool-ended', callId: call.id, status: 'skipped', text });
  }
}
