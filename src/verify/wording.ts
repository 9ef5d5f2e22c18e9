import { Translation } from '../base/translation';
import { CellResult, countOf, isOk } from './report';

export type Tone = 'success' | 'warning' | 'error';

export function progressOf(
  results: readonly CellResult[],
  trans: Translation
): string {
  const total = results.length - countOf(results, 'skipped');
  return trans.__(
    'Verifying %1/%2',
    total - countOf(results, 'not-run'),
    total
  );
}

/** A verification's outcome in a few words, for the user. */
export function verdictOf(
  results: readonly CellResult[],
  trans: Translation
): { tone: Tone; text: string } {
  if (isOk(results)) {
    return { tone: 'success', text: trans.__('Verified') };
  }
  const failed = countOf(results, 'error');
  const different = countOf(results, 'different');
  const left = countOf(results, 'not-run');
  const parts = [
    failed && trans._n('%1 failed', '%1 failed', failed),
    different && trans._n('%1 differs', '%1 differ', different),
    left && trans._n('%1 not run', '%1 not run', left)
  ];
  return {
    tone: failed ? 'error' : 'warning',
    text: parts.filter(Boolean).join(', ')
  };
}
