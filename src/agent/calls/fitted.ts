import { cutMiddle } from '../../base/budget';
import { firstLine } from '../../base/plain-text';
import { DataDiff } from '../../notebook/kernel-undo';
import { dataText } from '../../task/data-text';
import { TurnContext } from '../turn-context';
import { CallEnd, maskedText } from './result';

/** What the data changes may add to a result. They are cut apart from it, to leave its own cut intact. */
const DATA_SHARE = 0.06;
const LOST =
  'The call has ended, but its result is lost. Check the notebook before you repeat it.';

/** An end within the budget and without keys. What cannot be checked for them is withheld. */
export async function fitted(
  result: CallEnd,
  comparing: Promise<DataDiff | undefined>,
  budget: number,
  turn: TurnContext
): Promise<CallEnd> {
  // The server masks the text while the kernel compares the data.
  const masking = maskedText(result.text, budget, turn);
  masking.catch(() => undefined);
  const end = { ...result, diff: await comparing };
  try {
    const texts = await Promise.all([
      masking,
      end.diff &&
        maskedText(dataText(end.diff), Math.ceil(budget * DATA_SHARE), turn)
    ]);
    return { ...end, text: texts.filter(Boolean).join('\n') };
  } catch {
    if (['stopped', 'running', 'ran-on'].includes(end.status)) {
      return { ...end, text: firstLine(end.text, budget) };
    }
    // An answer or a subtask's result comes from the user or the model, and not from the machine.
    return (end.said ?? turn.log.state.openCalls[0]?.child)
      ? { ...end, text: cutMiddle(end.text, budget) }
      : {
          ...end,
          status: 'unknown',
          text: LOST,
          marks: undefined,
          files: undefined
        };
  }
}
