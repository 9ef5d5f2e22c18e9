import { cutMiddle } from '../../base/budget';
import { shortIds } from '../../notebook/cell-ids';
import { describeOutputs } from '../../describe/output-text';
import { tellFigures } from '../../figures/told';
import { isPrivate } from '../../privacy/tag';
import { Notebook } from '../../workspace/workspace';
import {
  CellResult,
  countOf,
  Difference,
  Gap,
  isOk,
  isVerified,
  needsFix,
  STATUSES
} from '../../verify/report';
import {
  findingsIn,
  shieldedLines,
  signedLine,
  warningTexts
} from './findings';

const TOKENS_PER_DIFFERENCE = 300;
const DETAILED = 8;
const VARYING_DETAILED = 2;
const REMARKS: Record<Gap | 'varies', string> = {
  varies: 'Other results in each run (unseeded random numbers or the clock)',
  'no-outputs': 'No stored outputs to compare with',
  ignored: 'Tagged to ignore their outputs',
  interactive: 'Widgets or scripts, which cannot be compared',
  'too-long': 'Only the start of a long output was compared',
  abbreviated: 'Only the rows shown were compared',
  'too-large': 'A value is too large to compare',
  locked: "Not run from here on, as the user's kernel has locked a database"
};

/** A verification's results, for the model. */
export function describeResults(
  results: readonly CellResult[],
  notebook: Notebook
): string {
  const counts = STATUSES.filter(
    status => status !== 'stale' && countOf(results, status) > 0
  )
    .map(status => `${countOf(results, status)} ${status}`)
    .join(', ');
  const verdict = isVerified(results)
    ? 'Verified'
    : isOk(results)
      ? 'Ran without failure, but not wholly confirmed,'
      : 'Not verified';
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
    ...(rest.length > 0 ? [`Also: ${rest.join(', ')}.`] : []),
    ...warningTexts(findingsIn(results, notebook), short),
    ...remarks(results, short),
    ...variations(results, notebook)
  ].join('\n\n');
}

/** The cells that need no fix, though they are not confirmed. */
function remarks(
  results: readonly CellResult[],
  short: (id: string) => string
): string[] {
  const reasonOf = ({ status, gap }: CellResult): string | undefined =>
    status === 'varies' ? 'varies' : status === 'different' ? undefined : gap;
  return Object.entries(REMARKS).flatMap(([reason, remark]) => {
    const cells = results.filter(result => reasonOf(result) === reason);
    const ids = cells.slice(0, DETAILED).map(({ id }) => short(id));
    const more = cells.length > DETAILED ? ', …' : '';
    return ids.length > 0 ? `${remark}: ${ids.join(', ')}${more}.` : [];
  });
}

/** Only the lines tell the model whether a timing varies, or a result that it is about to report. */
function variations(
  results: readonly CellResult[],
  notebook: Notebook
): string[] {
  return results
    .filter(it => it.status === 'varies' && it.difference && !isPrivate(it))
    .slice(0, VARYING_DETAILED)
    .map(it => {
      const cell = `Cell ${shortIds(notebook.cells())(it.id)}`;
      return describeOutcome(cell, it, notebook);
    });
}

/** The message that "Fix this" sends. */
export function fixRequest(result: CellResult, notebook: Notebook): string {
  return [
    'I ran the notebook from top to bottom in a clean kernel.',
    describeProblem(result, notebook),
    result.figures
      ? 'Bring the text in line with the outputs, and check that its conclusions still hold.'
      : 'Find the cause, which may be in another cell, and fix it. Then verify the notebook again.'
  ].join('\n\n');
}

/** Of a variable it gives only the name, which is never private. */
export function describeProblem(
  result: CellResult,
  notebook: Notebook,
  cell = `Cell ${shortIds(notebook.cells())(result.id)}`
): string {
  const { difference, values } = result;
  if (!values) {
    return describeOutcome(cell, result, notebook);
  }
  const names = values.map(({ name }) => name ?? 'the value that it displays');
  const state = `the user's kernel and the clean kernel hold other values for ${names.join(', ')}. Some cell was probably edited, deleted, or run twice or out of order.`;
  return difference
    ? `${describeOutcome(cell, result, notebook)}\nAlso, ${state}`
    : `${cell} differs: ${state}`;
}

function describeOutcome(
  cell: string,
  result: CellResult,
  notebook: Notebook
): string {
  const { id, failure, difference, figures } = result;
  if (figures) {
    const told = tellFigures({ id, figures }, notebook.cells());
    return `${cell} is Markdown with outdated figures${told ? `: ${told}.` : '. They are private, so ask the user to look at it.'}`;
  }
  if (!failure && !difference) {
    return `${cell} did not finish: the kernel died.`;
  }
  const text = difference
    ? differenceText(difference, id, notebook)
    : describeOutputs(notebook.shield(id, failure ? [failure] : [])).text;
  const how = result.status === 'varies' ? 'varies' : 'differs';
  const verb = difference ? how : 'failed';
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
  const shown = shieldedLines(lines, id, notebook);
  if (!shown) {
    return '';
  }
  const all = [
    ...shown.map(signedLine),
    ...images.map(({ before, after }) =>
      before && after ? '[An image differs]' : `${after ? '+' : '-'} [Image]`
    )
  ];
  return cutMiddle(all.join('\n'), TOKENS_PER_DIFFERENCE);
}
