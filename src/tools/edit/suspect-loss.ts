import { Translation } from '../../base/translation';
import { Proposal } from '../tool';

const LONG_TEXT_LINES = 20;
const COMMENT = /^\s*(#|\/\/|<!--|\[)/;
const ELISION =
  /\.\.\.|…|\b(rest of|remainder|remaining|as before|unchanged|existing code|same as|omitted)\b/i;

/** Forces an approval if an edit seems to replace code with a placeholder, or drops most of it. */
export function suspectLoss(
  before: string,
  after: string,
  trans: Translation
): Pick<Proposal, 'caution' | 'ifRejected'> {
  const [old, now] = [before.split('\n'), after.split('\n')];
  const elides =
    now.length < old.length &&
    now.some(
      line => COMMENT.test(line) && ELISION.test(line) && !old.includes(line)
    );
  const shrinks = old.length >= LONG_TEXT_LINES && now.length < old.length / 3;
  if (!elides && !shrinks) {
    return {};
  }
  return {
    caution: elides
      ? trans.__(
          'A comment seems to stand in for code: %1 lines would become %2.',
          old.length,
          now.length
        )
      : trans.__(
          'This drops most of the text: %1 lines would become %2.',
          old.length,
          now.length
        ),
    ifRejected:
      'It would have dropped much of the text. To change a part, give that part as find; all else then stays.'
  };
}
