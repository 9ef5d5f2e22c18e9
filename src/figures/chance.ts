import { Match, Printout } from './printout';
import { Statement } from './prose';
import { stemsOf } from './words';

/** A line with more words than this is a message, and not a result with its label. */
const LONGEST_LABEL = 4;

/** The output in which a match was found. */
interface Setting {
  printout: Printout;
  /** The code that printed it. */
  code: string;
  /** Whether it stands just above or below the text. */
  beside: boolean;
}

/**
 * Whether a match is more than chance. The fewer digits a figure has, and the more numbers the output
 * offers, the more else must speak for it.
 */
export function convinces(
  { text, neighbours }: Statement,
  { fit, exact, printed }: Match,
  { printout, code, beside }: Setting
): boolean {
  const offered = printout.numbers.length;
  const isLabelled = fit >= 2 && printed.words.length <= LONGEST_LABEL;
  // "1" and "2" are everywhere, both in prose and in outputs.
  if (/^[0-2]$/.test(text)) {
    return beside && offered <= (isLabelled ? 10 : 1);
  }
  if (/^\d$/.test(text) || /^\d\s?%$/.test(text)) {
    return isLabelled
      ? offered <= (beside ? 100 : 10)
      : offered <= 3 && (beside || text.includes('%'));
  }
  const suffices = (clues: number): boolean => {
    // "120" may be 123 rounded, but more often it is no result at all.
    const isRound = !exact && /^\d+0$/.test(text);
    const room = 3 * 10 ** (significantDigits(text) + clues - 2);
    return (
      (clues > 0 || !isRound) &&
      offered <= Math.max(room, Number(text.includes('.')))
    );
  };
  const clues = Math.min(fit, 2) + Number(beside);
  // Where the output's line has none of the words, the code may.
  return (
    suffices(clues) ||
    (fit === 0 &&
      suffices(clues + 1) &&
      stemsOf(code).some(it => neighbours.includes(it)))
  );
}

export function significantDigits(figure: string): number {
  const digits = figure.replace(/[e×x*\\].*|\D/g, '').replace(/^0+/, '');
  return (figure.includes('.') ? digits : digits.replace(/0+$/, '')).length;
}
