import { join } from '../../tools/execute/join';
import { TurnContext } from '../turn-context';
import { controlFor } from './control';
import { fitted } from './fitted';
import { toolContext } from './prepare';
import { endOf, resultBudget } from './result';
import { lateDiff, Recorder } from './undo-recorder';

/** Tells the model of the code that it had left running, and that has ended since. */
export async function deliverLateResults(turn: TurnContext): Promise<void> {
  for (const left of turn.left.ended) {
    const { callId, run } = left;
    const setup = await turn.callSetup();
    const control = controlFor(turn, callId, new Recorder(turn));
    const result = await join(left, toolContext(setup, turn), control);
    const { status, text, images, marks, diff } = await fitted(
      await endOf(result, turn),
      lateDiff(run, turn.signal),
      resultBudget(setup.connection.contextWindow),
      turn
    );
    turn.signal.throwIfAborted();
    const end = { callId, status, text, images, marks, diff };
    turn.log.add({ type: 'code-ended', ...end, wakes: true });
    turn.left.remove(run);
  }
}
