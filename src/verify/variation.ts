import { diffArrays } from 'diff';
import { Output } from '../notebook/output';
import { clockRanges, Period } from './clock';
import { comparedKinds, firstChange } from './compare';
import { sameFloat, withoutNoise } from './noise';
import { Draw, sameImage } from './pixels';
import { CellResult } from './report';
import { CellRun, outputsLike } from './run';
import { Shown, shownBy } from './shown';

/** Texts that differ in more words count as replaced whole, since the search is quadratic. */
const MAX_EDIT_LENGTH = 1500;
const WORD = /\n|[^\s,;=|│┆()[\]{}]+/g;
const NUMBER = /^[-+$]?\.?\d[\d.e+-]*%?$/;
/** The line under a table's heading is as wide as its numbers. */
const RULE = /^[^\p{L}\d]{4,}$/u;

interface Word {
  text: string;
  start: number;
  line: number;
}

/** Words of the clean run, from `from` up to `to`, that another text has replaced. It may be empty. */
interface Change {
  from: number;
  to: number;
}

/** Whether each place where the stored outputs differ shows the clock, or differs between clean runs too. */
export async function onlyVaries(
  stored: readonly Output[],
  run: CellRun,
  repeats: readonly CellRun[],
  draw: Draw
): Promise<boolean> {
  const shown = (it: CellRun): Shown => shownBy(outputsLike(stored, it));
  const [before, clean] = [shownBy(stored), shown(run)];
  // A run in which the cell failed shows nothing about its output.
  const others = repeats
    .filter(it => typeof it.ending === typeof run.ending)
    .filter(it => it.ending !== 'kernel-lost')
    .map(shown);
  const textVaries = comparedKinds(before, clean).every(kind =>
    linesVary(
      before[kind],
      clean[kind],
      others.map(it => it[kind]),
      run.period
    )
  );
  // Bootstrapped error bars take few values, so clean runs often draw the same ones.
  const drawnByChance =
    run.observed?.unseeded && before.images.length === clean.images.length;
  return (
    textVaries &&
    (drawnByChance === true || (await imagesVary(before, clean, others, draw)))
  );
}

/** Whether a cell shows the same words in another order, as the groups of a parallel query come. */
export function isReordered({ difference }: CellResult): boolean {
  const [removed, added] = ['removed', 'added'].map(kind =>
    (difference?.lines ?? [])
      .flatMap(line => ('text' in line && line.kind === kind ? line.text : []))
      .flatMap(text => text.match(WORD) ?? [])
      .sort()
      .join(' ')
  );
  return removed !== '' && removed === added;
}

/** A plot varies as a whole, since one random point can move its axes. */
async function imagesVary(
  stored: Shown,
  clean: Shown,
  others: Shown[],
  draw: Draw
): Promise<boolean> {
  const count = Math.max(stored.images.length, clean.images.length);
  for (let index = 0; index < count; index++) {
    const matches = async ({ images }: Shown): Promise<boolean> => {
      const [a, b] = [clean.images[index], images[index]];
      return a && b ? sameImage(a, b, draw) : a === b;
    };
    const [same, ...steady] = await Promise.all(
      [stored, ...others].map(matches)
    );
    if (!same && steady.every(Boolean)) {
      return false;
    }
  }
  return true;
}

function linesVary(
  stored: string[],
  clean: string[],
  others: string[][],
  period: Period
): boolean {
  const textOf = (lines: string[]): string =>
    lines.map(withoutNoise).join('\n');
  const text = textOf(clean);
  const [before, words] = [wordsOf(textOf(stored)), wordsOf(text)];
  const changes = changesTo(words, before);
  if (changes.length === 0) {
    // At most the spacing differs.
    return firstChange(stored, clean) === undefined;
  }
  // In a text of random length, such as a simulation's log, no word has a place of its own.
  if (others.some(it => it.length !== clean.length)) {
    return true;
  }
  if (stored.length !== clean.length && prose(before) !== prose(words)) {
    return false;
  }
  const varies = atClock(words, clockRanges(text, period));
  // A word that only some runs have, between two that all have.
  const grows = new Set<number>();
  for (const other of others) {
    for (const { from, to } of changesTo(words, wordsOf(textOf(other)))) {
      varies.fill(true, from, to);
      grows.add(from === to ? from : -1);
    }
  }
  spread(varies, words);
  return changes.every(({ from, to }) =>
    from === to
      ? grows.has(from) || varies[from - 1] || varies[from]
      : words
          .slice(from, to)
          .every((word, at) => varies[from + at] || word.text === '\n')
  );
}

function wordsOf(text: string): Word[] {
  let line = 0;
  return Array.from(text.matchAll(WORD), ({ 0: word, index: start }) => ({
    text: RULE.test(word) ? '----' : word,
    start,
    line: word === '\n' ? line++ : line
  }));
}

/** How many of the words are not numbers. A row of numbers wraps wherever their widths make it. */
function prose(words: Word[]): number {
  return words.filter(word => !isNumeric(word)).length;
}

function isNumeric({ text }: Word): boolean {
  return text === '\n' || NUMBER.test(text);
}

function changesTo(words: Word[], other: Word[]): Change[] {
  const same = (a: Word, b?: Word): boolean =>
    a.text === b?.text || sameFloat(a.text, b?.text ?? '');
  const aligned =
    words.length === other.length &&
    words.every((word, at) => word.line === other[at]?.line);
  if (aligned) {
    return words.flatMap((word, at) =>
      same(word, other[at]) ? [] : { from: at, to: at + 1 }
    );
  }
  const parts = diffArrays(words, other, {
    comparator: same,
    maxEditLength: MAX_EDIT_LENGTH
  });
  let at = 0;
  return (
    parts?.flatMap(({ count, added, removed }) => {
      const from = at;
      at += added ? 0 : count;
      return added || removed ? { from, to: at } : [];
    }) ?? [{ from: 0, to: words.length }]
  );
}

function atClock(words: Word[], ranges: [number, number][]): boolean[] {
  const shown = new Set(
    ranges.flatMap(([start, end]) =>
      Array.from({ length: end - start }, (_, offset) => start + offset)
    )
  );
  return words.map(({ start, text }) =>
    Array.from(text).some((_, offset) => shown.has(start + offset))
  );
}

/**
 * Among many random values, some are equal by accident. So a block of three or more numbers varies
 * as a whole if two of them do, and so does a line if most of its words do.
 */
function spread(varies: boolean[], words: Word[]): void {
  const fillIf = (
    groups: number[][],
    test: (varying: number, all: number) => boolean
  ): void =>
    groups
      .map(group => group.filter(at => words[at]?.text !== '\n'))
      .filter(it => test(it.filter(at => varies[at]).length, it.length))
      .forEach(group => group.forEach(at => (varies[at] = true)));
  const blocks = groupsOf(words, (a, b) => isNumeric(a) && isNumeric(b));
  const lines = groupsOf(words, (a, b) => a.line === b.line);
  fillIf(lines, (varying, all) => varying > all * 0.7);
  fillIf(blocks, (varying, all) => all >= 3 && varying >= 2);
}

/** The indexes of neighbouring words that belong together. */
function groupsOf(
  words: Word[],
  together: (a: Word, b: Word) => boolean
): number[][] {
  const groups: number[][] = [];
  words.forEach((word, at) => {
    const previous = words[at - 1];
    if (previous && together(previous, word)) {
      groups.at(-1)?.push(at);
    } else {
      groups.push([at]);
    }
  });
  return groups;
}
