import { CellResult, CodeCell, ValueDifference } from './report';
import { Evidence } from './run';
import { shownBy } from './shown';
import { changedParts, Digest, hasSameItems, Summary } from './values';

type Outcome = 'same' | 'varies' | 'different' | 'too-large';

/** One value, as compared between the user's kernel and the clean ones. */
interface Finding {
  outcome: Outcome;
  difference: ValueDifference;
  isTable: boolean;
  /** The indexes of the last cell that bound it, and of the later ones that name it. */
  cells: number[];
}

const WORD = /\p{XID_Continue}+/gu;

/** Adds what the kernels' values show to what the outputs have shown. */
export function withHiddenState(
  results: readonly CellResult[],
  evidence: Evidence
): CellResult[] {
  const findings = compareKernels(results, evidence);
  const abbreviated = evidence.cells.map(
    ({ outputs = [] }) => shownBy(outputs).gap === 'abbreviated'
  );
  // A value is reported where it shows, and else where it was made.
  const reportedAt = ({ cells, outcome, isTable }: Finding): number[] => {
    const showing = cells.filter(
      at => results[at]?.status === outcome || (isTable && abbreviated[at])
    );
    return showing.length > 0 ? showing : cells.slice(0, 1);
  };
  const placed = findings.map(it => ({ ...it, cells: reportedAt(it) }));
  return results.map((result, index) =>
    withFindings(
      result,
      placed.filter(({ cells }) => cells.includes(index))
    )
  );
}

/** Whether clean runs drew other random numbers or made other tables, or the user's rows are only shuffled. */
export function sawChance({ own, first, repeats }: Evidence): boolean {
  const tables = Object.entries(first.values?.values ?? {}).filter(
    ([, value]) => value.isTable
  );
  const anyTable = (
    other: Summary | undefined,
    test: (a: Digest, b: Digest) => boolean
  ): boolean =>
    tables.some(([name, value]) => {
      const twin = other?.values[name];
      return twin && test(value, twin);
    });
  return (
    anyTable(own, (a, b) =>
      changedParts(a, b).some(column => hasSameItems(a, b, column))
    ) ||
    repeats.some(
      ({ values }) =>
        values?.generators !== first.values?.generators ||
        anyTable(values, (a, b) => changedParts(a, b).length > 0)
    )
  );
}

function withFindings(result: CellResult, findings: Finding[]): CellResult {
  const having = (outcome: Outcome): ValueDifference[] =>
    findings
      .filter(it => it.outcome === outcome)
      .map(it => it.difference)
      .filter((it, _, all) => it.name ?? all.length === 1);
  const [different, varying] = [having('different'), having('varies')];
  if (different.length > 0) {
    return { ...result, status: 'different', values: different };
  }
  if (result.status !== 'same' && result.gap !== 'abbreviated') {
    return result;
  }
  if (varying.length > 0) {
    return { ...result, status: 'varies', values: varying, gap: undefined };
  }
  if (having('too-large').length > 0) {
    return { ...result, status: 'not-compared', gap: 'too-large' };
  }
  return findings.some(it => it.isTable)
    ? { ...result, status: 'same', gap: undefined }
    : result;
}

function compareKernels(
  results: readonly CellResult[],
  evidence: Evidence
): Finding[] {
  const { cells, own, first, repeats } = evidence;
  const known = cells.slice(0, (own?.ran.lastIndexOf(true) ?? -1) + 1);
  const words = known.map(({ source }) => new Set(source.match(WORD)));
  // Only code that both kernels have run to its end should leave the same values.
  const ranInBoth = (at: number): boolean =>
    Boolean(own?.ran[at] && first.cells[at]) && results[at]?.status !== 'error';
  return Object.entries(first.values?.values ?? {}).flatMap(([name, clean]) => {
    const mine = own?.values[name];
    const displayed = /^Out\[(\d+)\]$/.exec(name)?.[1];
    const involved = displayed
      ? displaying(Number(displayed), known, ranInBoth)
      : using(name, clean, words, evidence);
    if (!mine || involved.length === 0 || !involved.every(ranInBoth)) {
      return [];
    }
    const others = repeats.flatMap(it => it.values?.values[name] ?? []);
    const { outcome, columns } = compareValue(mine, clean, others);
    const difference = {
      name: displayed ? undefined : name,
      before: mine.label,
      after: clean.label,
      columns: columns.filter(Boolean)
    };
    const isTable = Boolean(clean.isTable);
    // A number that varies, such as a starting time, matters only where it is shown.
    return isTable || outcome === 'different'
      ? { outcome, difference, isTable, cells: involved }
      : [];
  });
}

/** A displayed value adds to the output only if that is abbreviated, and any later cell may change it. */
function displaying(
  index: number,
  cells: readonly CodeCell[],
  ranInBoth: (index: number) => boolean
): number[] {
  const adds = shownBy(cells[index]?.outputs ?? []).gap === 'abbreviated';
  const untouched = cells.every((_, at) => at < index || ranInBoth(at));
  return adds && untouched ? [index] : [];
}

function using(
  name: string,
  value: Digest,
  words: Set<string>[],
  { first }: Evidence
): number[] {
  const indexes = [...words.keys()];
  const binding = indexes.filter(at =>
    first.cells[at]?.observed?.bound.includes(name)
  );
  const last = binding.at(-1);
  // A counter that several cells use tells only which of them ran last.
  if (last === undefined || (!value.isTable && binding.length > 1)) {
    return [];
  }
  return indexes.filter(
    at => at === last || (at > last && words[at]?.has(name))
  );
}

function compareValue(
  mine: Digest,
  clean: Digest,
  others: Digest[]
): { outcome: Outcome; columns: string[] } {
  if (!mine.parts || !clean.parts) {
    const resized = [clean, ...others].every(it => it.label !== mine.label);
    return { outcome: resized ? 'different' : 'too-large', columns: [] };
  }
  const changed = changedParts(mine, clean);
  const steady = changed.filter(column => {
    const varied = others.filter(it =>
      changedParts(clean, it).includes(column)
    );
    // Rows that come in any order still have to be the same rows.
    const shuffled = varied.every(it => hasSameItems(clean, it, column));
    return (
      varied.length === 0 || (shuffled && !hasSameItems(clean, mine, column))
    );
  });
  if (steady.length > 0) {
    return { outcome: 'different', columns: steady };
  }
  return { outcome: changed.length > 0 ? 'varies' : 'same', columns: changed };
}
