import { cutMiddle } from '../../base/budget';
import { shortIds } from '../../notebook/cell-ids';
import { describeOutputs } from '../../describe/output-text';
import { maskText } from '../../privacy/secrets';
import { isPrivate } from '../../privacy/tag';
import { Notebook } from '../../workspace/workspace';
import {
  CellResult,
  countOf,
  Difference,
  isOk,
  needsFix,
  Status
} from '../../verify/report';

const STATUSES: Status[] = ['same', 'different', 'error', 'skipped', 'not-run'];
const SIGNS = { same: ' ', added: '+', removed: '-' };
const TOKENS_PER_DIFFERENCE = 300;
const DETAILED = 8;

/** A verification's results, for the model. */
export function describeResults(
  results: readonly CellResult[],
  notebook: Notebook
): string {
  const counts = STATUSES.filter(status => countOf(results, status) > 0)
    .map(status => `${countOf(results, status)} ${status}`)
    .join(', ');
  const verdict = isOk(results) ? 'Verified' : 'Not verified';
  // Errors matter most, and a later one often only follows from an earlier one.
  const problems = results
    .filter(needsFix)
    .sort(
      (a, b) => Number(b.status === 'error') - Number(a.status === 'error')
    );
  const short = shortIds(notebook.cells());
  const rest = problems
    .slice(DETAILED)
    .map(({ id, status }) => `${short(id)} (${status})`);
  return [
    `${verdict} in a clean kernel. Code cells: ${counts || 'none'}. The user's kernel and outputs are unchanged.`,
    ...problems.slice(0, DETAILED).map(it => describeProblem(it, notebook)),
    ...(rest.length > 0 ? [`Also: ${rest.join(', ')}.`] : [])
  ].join('\n\n');
}

/** The message that "Fix this" sends. */
export function fixRequest(result: CellResult, notebook: Notebook): string {
  return [
    'I ran the notebook from top to bottom in a clean kernel.',
    describeProblem(result, notebook),
    'Find the cause, which may be in another cell, and fix it. Then verify the notebook again.'
  ].join('\n\n');
}

function describeProblem(result: CellResult, notebook: Notebook): string {
  const { id, failure, difference } = result;
  const cell = `Cell ${shortIds(notebook.cells())(id)}`;
  if (!failure && !difference) {
    return `${cell} did not finish: the kernel died.`;
  }
  const text = difference
    ? differenceText(difference, id, notebook)
    : describeOutputs(notebook.shield(id, failure ? [failure] : [])).text;
  const verb = difference ? 'differs' : 'failed';
  if (!text || isPrivate(result)) {
    return `${cell} ${verb}. It is private, so ask the user to look at it.`;
  }
  const key = difference ? ' (- in the notebook, + in the clean kernel)' : '';
  return `${cell} ${verb}${key}:\n${text}`;
}

/** Empty for a private cell. */
function differenceText(
  { lines, images }: Difference,
  id: string,
  notebook: Notebook
): string {
  // Any line may be from a warning that quotes a private cell.
  const text = lines
    .map(line => (line.kind === 'gap' ? '' : line.text))
    .join('\n');
  const [shown] = notebook.shield(id, [
    { output_type: 'stream', name: 'stderr', text }
  ]);
  if (shown?.output_type !== 'stream') {
    return '';
  }
  const texts = shown.text.split('\n');
  const all = [
    ...lines.map(({ kind }, index) =>
      kind === 'gap' ? '…' : `${SIGNS[kind]} ${texts[index] ?? ''}`
    ),
    ...images.map(({ before, after }) =>
      before && after ? '[An image differs]' : `${after ? '+' : '-'} [Image]`
    )
  ];
  return cutMiddle(maskText(all.join('\n')), TOKENS_PER_DIFFERENCE);
}
