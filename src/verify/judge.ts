import { terminalText } from '../base/plain-text';
import { compare } from './compare';
import { sawChance, withHiddenState } from './hidden-state';
import { Draw } from './pixels';
import { CellResult, CodeCell, Failure, Gap } from './report';
import { CellRun, Evidence, outputsLike } from './run';
import { shownBy, warningsOf } from './shown';
import { isMarked, pending } from './tags';
import { isReordered, onlyVaries } from './variation';

/** `inDoubt`: another run might show that a difference is only a variation. */
export async function judgeRuns(
  evidence: Evidence,
  draw: Draw
): Promise<{ results: CellResult[]; inDoubt: boolean }> {
  const { cells, first, repeats } = evidence;
  const byOutputs = await Promise.all(
    cells.map(async (cell, index) => {
      const run = first.cells[index];
      const again = repeats.flatMap(it => it.cells[index] ?? []);
      return run ? judgeCell(cell, run, again, draw) : pending(cell);
    })
  );
  const results = withHiddenState(byOutputs, evidence);
  const differs = results.some(({ status }) => status === 'different');
  const mayAgreeByChance = (): boolean =>
    first.cells.some(run => run?.observed?.unseeded) ||
    results.some(it => it.status === 'different' && isReordered(it)) ||
    (first.values
      ? sawChance(evidence)
      : results.some(({ status }) => status === 'varies'));
  const inDoubt = differs && (repeats.length === 0 || mayAgreeByChance());
  return { results, inDoubt };
}

/** A cell's status by its outputs, with its warnings. */
export async function judgeCell(
  cell: CodeCell,
  run: CellRun,
  repeats: readonly CellRun[],
  draw: Draw
): Promise<CellResult> {
  const result = await judgeOutputs(cell, run, repeats, draw);
  const stderr = run.collector
    .all()
    .filter(it => it.output_type === 'stream' && it.name === 'stderr');
  const warnings = warningsOf(shownBy(stderr));
  return warnings.length > 0 ? { ...result, warnings } : result;
}

async function judgeOutputs(
  cell: CodeCell,
  run: CellRun,
  repeats: readonly CellRun[],
  draw: Draw
): Promise<CellResult> {
  const result = pending(cell);
  const { ending, collector } = run;
  if (ending === 'kernel-lost') {
    return { ...result, status: 'error' };
  }
  if (ending === 'locked') {
    return { ...result, gap: 'locked' };
  }
  // A widget catches the error of its callback, and shows it.
  const failure =
    ending === 'ok'
      ? collector.captured().find(it => it.output_type === 'error')
      : ending;
  if (failure && !isMarked(cell, 'raises')) {
    return { ...result, status: 'error', failure: withoutCounts(failure) };
  }
  if (!cell.source.trim()) {
    return { ...result, status: 'same' };
  }
  if (!cell.outputs || isMarked(cell, 'ignore-output')) {
    const gap = cell.outputs ? 'ignored' : 'no-outputs';
    return { ...result, status: 'not-compared', gap };
  }
  const { cut } = collector.cell;
  const [stored, clean] = [cell.outputs, outputsLike(cell.outputs, run)];
  const difference = await compare(stored, clean, draw, cut);
  if (difference) {
    const varies = await onlyVaries(stored, run, repeats, draw);
    return { ...result, status: varies ? 'varies' : 'different', difference };
  }
  const gap: Gap | undefined = cut ? 'too-long' : shownBy(clean).gap;
  return { ...result, status: gap ? 'not-compared' : 'same', gap };
}

/** The clean kernel's execution counts would point to the wrong cells of the notebook. */
function withoutCounts(failure: Failure): Failure {
  const traceback = failure.traceback.map(frame =>
    terminalText(frame).replace(/^(\s*)Cell In\[\d+\], line/, '$1Line')
  );
  return { ...failure, traceback };
}
