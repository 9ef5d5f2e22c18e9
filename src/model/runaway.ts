import { Translation } from '../base/translation';
import { ModelEvent } from './model';
import { UnusableReply } from './retry';
import { WireReply } from './wire';

const LONGEST_PHRASE = 400;
const FEWEST_REPEATS = 8;

/** How many characters of repetition are suspicious. A rule across a wide table is shorter. */
const SUSPICIOUS = 600;
/** Phrases, rows and values may well be all alike for a while, so they go on for this long. */
const ENDLESS = 6000;
const FILLER = /^[^|,]{1,2}$/;

/**
 * Ends a reply whose text, reasoning or arguments repeat without end: early, or at the latest when
 * the output limit has cut it.
 */
export async function* withoutRunaway(
  events: AsyncIterable<ModelEvent>,
  reply: Pick<WireReply, 'ending'>,
  trans: Translation
): AsyncGenerator<ModelEvent> {
  const runaway = (): Error =>
    new UnusableReply(trans.__('The model kept repeating itself.'));
  let said = '';
  let repetition: Repetition | undefined;
  for await (const event of events) {
    if (event.type === 'text' || event.type === 'reasoning') {
      said = (said + event.text).slice(-ENDLESS);
      repetition = repetitionIn(said);
    } else if (event.type === 'partial-call') {
      repetition = repetitionIn(event.call.arguments.slice(-ENDLESS));
    }
    if (
      repetition &&
      (repetition.length >= ENDLESS || FILLER.test(repetition.phrase))
    ) {
      throw runaway();
    }
    yield event;
  }
  if (repetition && reply.ending === 'cut') {
    throw runaway();
  }
}

interface Repetition {
  phrase: string;
  length: number;
}

/** The suspicious repetition that a text ends in, if any. */
function repetitionIn(text: string): Repetition | undefined {
  for (let period = 1; period <= LONGEST_PHRASE; period++) {
    const length = repeatedLength(text, period);
    if (length >= Math.max(SUSPICIOUS, period * FEWEST_REPEATS)) {
      return { phrase: text.slice(-period), length };
    }
  }
  return undefined;
}

/** The length of the end of `text` in which the same `period` characters recur. */
function repeatedLength(text: string, period: number): number {
  let start = text.length - period;
  while (start > 0 && text[start - 1] === text[start - 1 + period]) {
    start--;
  }
  return text.length - start;
}
