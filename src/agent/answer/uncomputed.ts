import { Numbers } from '../../describe/figures';
import { Cell } from '../../notebook/cell';
import { TaskEntry } from '../../task/entry';
import { TaskLog } from '../../task/log';
import { claimsIn, Question, wordsOf } from './claims';
import { sourcesIn, sourcesInCells } from './sources';

/** The line of a preview, or the part of a variable's summary, that names columns. */
const COLUMN_LIST = /(?:^Columns|DataFrame [^:\n]*): (.*)/gm;

/** The figures of a reply about the user's data that are in no output, file or message. */
export function uncomputedFigures(
  reply: string,
  log: TaskLog,
  known: { prompt: string; cells: readonly Cell[] }
): string[] {
  const { entries } = log;
  const claims = claimsIn(reply, questionBefore(entries, log));
  if (claims.length === 0) {
    return [];
  }
  const shown = new Numbers([known.prompt, ...sourcesIn(entries)]);
  const open = claims.filter(figure => !shown.holds(figure));
  // Reading every output of a notebook is slow, and seldom needed.
  const inCells = new Numbers(
    open.length > 0 ? sourcesInCells(known.cells, entries) : []
  );
  const uncomputed = open.filter(figure => !inCells.holds(figure));
  return [...new Set(uncomputed.map(figure => figure.text))];
}

/** The question that a reply after these entries answers. */
export function questionBefore(
  entries: readonly TaskEntry[],
  log: TaskLog
): Question {
  const asked = entries.findLastIndex(({ type }) => type === 'user');
  const message = entries[asked];
  return {
    text: message?.type === 'user' ? message.text : '',
    names: dataNames(log),
    computed: entries.slice(asked).some(({ type }) => type === 'run-ended')
  };
}

function dataNames({ entries, seen }: TaskLog): Set<string> {
  const files = entries.filter(entry => entry.type === 'files-shown');
  const described = [...seen.variables.values(), ...files.map(it => it.text)];
  const columns = [...described.join('\n').matchAll(COLUMN_LIST)].map(
    ([, list = '']) => list.replace(/\([^)]*\)/g, '')
  );
  const stems = files
    .flatMap(({ listed }) => listed)
    .map(path => path.replace(/.*\/|\..*/g, ''));
  return new Set(
    [...seen.variables.keys(), ...columns, ...stems].flatMap(name =>
      // Of a name in several words, "of" or "per" would match any sentence.
      wordsOf(name).filter(word => word.length > 3 || word === name)
    )
  );
}
