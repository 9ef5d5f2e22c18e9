import { Translation } from '../base/translation';
import { ModelEvent } from './model';
import { UnusableReply } from './retry';

const LONGEST_PHRASE = 400;
const FEWEST_REPEATS = 8;

/** How many characters may be repetition. A rule across a wide table is shorter than this. */
const MOST_IN_PROSE = 600;
/** Rows of a table and lists of values may well be all alike, so they get more room. */
const MOST_IN_DATA = 4000;
const DATA = /[|\t\d]|\\t|,\S|["'\]}),],|(None|NaN|nan|True|False|null),/;

/** Ends a reply whose text, reasoning or arguments have begun to repeat without end. */
export async function* withoutRunaway(
  events: AsyncIterable<ModelEvent>,
  trans: Translation
): AsyncGenerator<ModelEvent> {
  let said = '';
  for await (const event of events) {
    if (event.type === 'text' || event.type === 'reasoning') {
      said = (said + event.text).slice(-MOST_IN_DATA);
    }
    const tail =
      event.type === 'partial-call'
        ? event.call.arguments.slice(-MOST_IN_DATA)
        : said;
    if (endsInRunaway(tail)) {
      throw new UnusableReply(trans.__('The model kept repeating itself.'));
    }
    yield event;
  }
}

function endsInRunaway(text: string): boolean {
  for (let period = 1; period <= LONGEST_PHRASE; period++) {
    const length = repeatedLength(text, period);
    if (length >= Math.max(MOST_IN_PROSE, period * FEWEST_REPEATS)) {
      const isData = period > 1 && DATA.test(text.slice(-2 * period));
      return !isData || length >= MOST_IN_DATA;
    }
  }
  return false;
}

/** The length of the end of `text` in which the same `period` characters recur. */
function repeatedLength(text: string, period: number): number {
  let start = text.length - period;
  while (start > 0 && text[start - 1] === text[start - 1 + period]) {
    start--;
  }
  return text.length - start;
}
