import { firstLine } from '../base/plain-text';
import { Translation } from '../base/translation';
import type { Effect } from './guard';
import { CellResult, CodeCell, countOf, isOk, isVerified } from './report';
import { Verifier } from './verifier';

export type Tone = 'success' | 'neutral' | 'warning' | 'error';

/** A cell by the count in its prompt, as the stale marks name it, or else by its place. */
export function cellName(
  { executionCount, position }: Pick<CodeCell, 'executionCount' | 'position'>,
  trans: Translation
): string {
  return executionCount
    ? trans.__('Cell [%1]', executionCount)
    : trans.__('Cell %1 from the top', position);
}

export function progressOf(
  { results = [], repeating }: Verifier,
  trans: Translation
): string {
  const total = results.length - countOf(results, 'skipped');
  const done = total - countOf(results, 'not-run');
  return repeating
    ? trans.__('Checking what varies')
    : trans.__('Verifying %1/%2', done, total);
}

/** A verification's outcome in a few words, for the user. */
export function verdictOf(
  results: readonly CellResult[],
  trans: Translation
): { tone: Tone; text: string } {
  const warned = results.filter(it => it.warnings).length;
  const warnings = warned && trans._n('%1 warned', '%1 warned', warned);
  if (isVerified(results)) {
    return warnings
      ? { tone: 'neutral', text: trans.__('Verified, %1', warnings) }
      : { tone: 'success', text: trans.__('Verified') };
  }
  const listed = (parts: (string | 0)[]): string =>
    parts.filter(Boolean).join(', ');
  if (isOk(results)) {
    const varying = countOf(results, 'varies');
    const unchecked = countOf(results, 'not-compared');
    const remarks = listed([
      varying && trans._n('%1 varies', '%1 vary', varying),
      unchecked && trans._n('%1 not compared', '%1 not compared', unchecked),
      warnings
    ]);
    return { tone: 'neutral', text: trans.__('Ran: %1', remarks) };
  }
  const failed = countOf(results, 'error');
  const different = countOf(results, 'different');
  const stale = countOf(results, 'stale');
  const left = countOf(results, 'not-run');
  return {
    tone: failed ? 'error' : 'warning',
    text: listed([
      failed && trans._n('%1 failed', '%1 failed', failed),
      different && trans._n('%1 differs', '%1 differ', different),
      stale && trans._n('%1 stale', '%1 stale', stale),
      left && trans._n('%1 not run', '%1 not run', left)
    ])
  };
}

/** What was stopped, and what the user would be agreeing to. */
export function questionOf(
  { kind, target, cell }: Effect,
  trans: Translation
): { event: string; detail: string; consequence: string } {
  const at = cell && cellName(cell, trans);
  const [event = '', consequence] = {
    write: [
      trans.__('%1 was stopped from changing a file.', at),
      trans.__('If you allow it, cells can really change files in its folder.')
    ],
    connect: [
      trans.__('%1 was stopped from opening a connection.', at),
      trans.__(
        'If you allow it, cells can really reach any server or database.'
      )
    ],
    program: [
      trans.__('%1 was stopped from running a program.', at),
      trans.__(
        'If you allow it, cells can run programs, which can really reach any server or database.'
      )
    ],
    native: [
      trans.__('%1 was refused a file or a connection.', at),
      trans.__(
        'If you allow it, libraries and programs can really change your files and reach any server or database.'
      )
    ],
    unconfined: [
      trans.__('Sidecell cannot fully confine this kernel.'),
      trans.__(
        'If you allow it, cells may really change your files and reach any server or database.'
      )
    ]
  }[kind];
  const twice = trans.__('The notebook runs twice if its results differ.');
  const detail = firstLine(target, 400);
  return { event, detail, consequence: `${consequence} ${twice}` };
}
