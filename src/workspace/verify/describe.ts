import { cutMiddle } from '../budget';
import { hideEncoded } from '../plain-text';
import { shortTraceback } from '../traceback';
import {
  CellResult,
  countOf,
  DiffLine,
  isOk,
  needsFix,
  Status
} from './report';

const STATUSES: Status[] = ['same', 'different', 'error', 'skipped', 'not-run'];
const SIGNS = { same: ' ', added: '+', removed: '-' };
const TOKENS_PER_CELL = 300;
const DETAILED = 8;

type Short = (id: string) => string;

/** A verification's results, for the model. */
export function describeResults(
  results: readonly CellResult[],
  short: Short
): string {
  const counts = STATUSES.filter(status => countOf(results, status) > 0)
    .map(status => `${countOf(results, status)} ${status}`)
    .join(', ');
  const verdict = isOk(results) ? 'Verified' : 'Not verified';
  const problems = results.filter(needsFix);
  // A later cell often fails only because an earlier one did, so the first ones matter most.
  const rest = problems
    .slice(DETAILED)
    .map(({ id, status }) => `${short(id)} (${status})`);
  return [
    `${verdict} in a clean kernel. Code cells: ${counts || 'none'}. The user's kernel and outputs are unchanged.`,
    ...problems
      .slice(0, DETAILED)
      .map(result => describeProblem(result, results, short)),
    ...(rest.length > 0 ? [`Also: ${rest.join(', ')}.`] : [])
  ].join('\n\n');
}

/** The message that "Fix this" sends. */
export function fixRequest(
  result: CellResult,
  all: readonly CellResult[]
): string {
  return [
    'I ran the notebook from top to bottom in a clean kernel.',
    describeProblem(result, all, id => id),
    'Find the cause, which may be in another cell or only in my kernel, and fix it. Then check with run_notebook, scope "verify".'
  ].join('\n\n');
}

function describeProblem(
  result: CellResult,
  all: readonly CellResult[],
  short: Short
): string {
  const { id, failure, difference } = result;
  const cell = `Cell ${short(id)}`;
  if (!failure && !difference) {
    return `${cell} did not finish: the kernel died.`;
  }
  if (isPrivate(result)) {
    return `${cell} ${failure ? 'failed' : 'differs'}. It is private, so ask the user to look at it.`;
  }
  if (failure) {
    // A frame may quote a function of a private cell.
    const traceback = all.some(isPrivate) ? [] : failure.traceback;
    return `${cell} failed:\n${shortTraceback({ ...failure, traceback })}`;
  }
  const lines = [
    ...(difference?.lines.map(lineText) ?? []),
    ...(difference?.images ?? []).map(({ before, after }) =>
      before && after ? '[An image differs]' : `${after ? '+' : '-'} [Image]`
    )
  ];
  const text = cutMiddle(hideEncoded(lines.join('\n')), TOKENS_PER_CELL);
  return `${cell} differs (- in the notebook, + in the clean kernel):\n${text}`;
}

function isPrivate({ tags }: CellResult): boolean {
  return tags.includes('sidecell-private');
}

function lineText(line: DiffLine): string {
  return line.kind === 'gap' ? '…' : `${SIGNS[line.kind]} ${line.text}`;
}
