import { OUTPUT_RULE } from '../../describe/cell-text';
import { Numbers, roundsTo } from '../../describe/figures';
import { withoutFrames } from '../../describe/traceback';
import { convinces } from '../../figures/chance';
import { Printout } from '../../figures/printout';
import { Statement, statementsIn } from '../../figures/prose';
import { CellRef, TaskEntry } from '../../task/entry';
import { TaskLog } from '../../task/log';
import { claimsIn } from './claims';
import { readsBack, sourcesIn, startOf } from './sources';
import { questionBefore } from './uncomputed';

/** Older results can still be a figure's source, but are not searched for a link. */
const ENTRIES_SEARCHED = 400;
/** Where a text for the model turns to a cell: its source and outputs, or the end of its run. */
const CELL_HEAD = /^(--- cell|(?:The last: )?Cell) ([\w-]+) (.*)/m;

/** The line of an output that shows a figure. */
export interface Origin {
  line: string;
  /** With its id in the short form. Absent for other results, such as a preview or scratch code. */
  cell?: CellRef;
  /** Of the call that gave it. */
  title?: string;
}

/** A figure's origin by its text, or null if the model has been shown it nowhere. */
export type Origins = ReadonlyMap<string, Origin | null>;

interface Passage extends Omit<Origin, 'line'> {
  printout: Printout;
  code: string;
  /** The position of its entry in the log. */
  index: number;
}

const passages = new WeakMap<TaskEntry, Passage[]>();

/**
 * Where the figures of a reply come from, going by the log up to its `holder`. `given` is what the prompt
 * holds of the user's own words.
 */
export function originsOf(
  reply: string,
  holder: TaskEntry,
  log: TaskLog,
  given: string
): Origins {
  const statements = statementsIn(reply);
  const origins = new Map<string, Origin | null>();
  if (statements.length === 0) {
    return origins;
  }
  const before = log.entries.filter(entry => entry.index < holder.index);
  const asked = before.findLast(({ type }) => type === 'user')?.index ?? 0;
  const shown = before.slice(-ENTRIES_SEARCHED).flatMap(entry => {
    passages.set(entry, passages.get(entry) ?? passagesOf(entry, before));
    return passages.get(entry) ?? [];
  });
  for (const statement of statements) {
    const origin =
      origins.get(statement.text) ?? originOf(statement, shown, asked);
    if (origin) {
      origins.set(statement.text, origin);
    }
  }
  // A reply that goes on to a call says what it is about to do, as in "I will use 30 bins".
  const isAnswer = holder.type !== 'reply' || holder.calls.length === 0;
  const claims = isAnswer ? claimsIn(reply, questionBefore(before, log)) : [];
  const open = claims.filter(({ text }) => !origins.has(text));
  if (open.length > 0) {
    const numbers = new Numbers([given, ...sourcesIn(before)]);
    open
      .filter(it => !numbers.holds(it))
      .forEach(it => origins.set(it.text, null));
  }
  return origins;
}

/** The match whose words fit best. Of equals, a cell's output before other results, then a number that rounds to it, and then the latest. */
function originOf(
  statement: Statement,
  shown: readonly Passage[],
  asked: number
): Origin | undefined {
  const matches = shown.flatMap(passage =>
    passage.printout
      .matches(statement)
      .filter(it =>
        convinces(statement, it, { ...passage, beside: passage.index > asked })
      )
      .map(({ fit, printed }) => ({
        passage,
        printed,
        rank:
          4 * fit +
          2 * Number(!!passage.cell) +
          Number(printed.values.some(it => roundsTo(it, statement)))
      }))
  );
  const best = matches.sort((a, b) => a.rank - b.rank).at(-1);
  return (
    best && {
      line: best.printed.line.trim().replace(/\s{2,}/g, '  '),
      cell: best.passage.cell,
      title: best.passage.title
    }
  );
}

function passagesOf(
  entry: TaskEntry,
  entries: readonly TaskEntry[]
): Passage[] {
  const { index } = entry;
  if (entry.type === 'observed' || entry.type === 'files-shown') {
    return split(entry.text, { index, code: '' });
  }
  if (entry.type !== 'tool-ended' || entry.said !== undefined) {
    return [];
  }
  const start = startOf(entry, entries);
  return !start || readsBack(entry, entries)
    ? []
    : split(
        entry.text,
        { index, code: start.code ?? '', title: start.title },
        entry.marks?.[0]?.notebook
      );
}

/** A text for the model, parted into the outputs of its cells and what comes before them. */
function split(
  text: string,
  about: Omit<Passage, 'printout' | 'cell'>,
  notebook?: string
): Passage[] {
  const [lead = '', ...parts] = withoutFrames(text).split(CELL_HEAD);
  const found: Passage[] = [{ ...about, printout: new Printout(lead) }];
  for (let at = 0; at < parts.length; at += 4) {
    const [kind, id = '', head = '', body = ''] = parts.slice(at, at + 4);
    const [code = '', output = ''] =
      kind === '--- cell' ? body.split(OUTPUT_RULE) : [about.code, body];
    if (!head.startsWith('now reads')) {
      const printout = new Printout(output);
      found.push({ ...about, code, printout, cell: { notebook, id } });
    }
  }
  return found;
}
