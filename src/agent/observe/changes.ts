import { CellMark, Observation } from '../../task/entry';
import { markOf, Seen } from '../../task/seen';
import { countTokens, fairShare } from '../../base/budget';
import { Cell } from '../../notebook/cell';
import { shortIds } from '../../notebook/cell-ids';
import { cellExcerpt, shownSource } from '../../describe/cell-text';
import {
  kernelLine,
  overviewBudget,
  overviewOf,
  wholeNotebookBudget,
  NotebookState,
  variableLines
} from './overview';

const MOST_CHANGED_CELLS = 12;
/** Tokens that recall which cell has run. */
const KNOWN_SOURCE = 40;
const NONE_STALE = 'No cell is stale or lacks a name any more.';
const CLOSED = 'closed';

/** What the model is to be told of the notebook: its changes, or all of it where that is shorter or needed. */
export function observationOf(
  current: NotebookState,
  seen: Seen,
  contextWindow: number
): Observation | undefined {
  const budget = overviewBudget(contextWindow);
  const changed = current.cells.filter(cell => changeOf(cell, seen));
  const order = current.cells.map(cell => cell.id);
  const variables = changedVariables(current, seen);
  const { state, process = seen.kernel?.process } = current.kernel;
  const { activeCell, stale } = current;
  const common = {
    activeCell,
    kernel: { state, process },
    stale: stale || undefined
  };
  // Before nbformat 4.5, every id changes when the notebook is loaded again.
  const allNew = order.length > 0 && order.every(id => !seen.mark({ id }));
  if (seen.kernel && changed.length <= MOST_CHANGED_CELLS && !allNew) {
    const changes = [
      ...kernelChanges(current, seen, variables, budget),
      ...cellChanges(current, changed, seen, budget),
      stale === seen.stale ? '' : stale || NONE_STALE
    ].filter(Boolean);
    const text = `<notebook_changes>\n${changes.join('\n')}\n</notebook_changes>`;
    if (changes.length === 0) {
      return undefined;
    }
    if (countTokens(text) <= budget) {
      const marks = marksAfter(text, changed, seen);
      const reordered = order.join() !== seen.order.join();
      return {
        ...common,
        whole: false,
        text,
        marks,
        variables,
        order: reordered ? order : undefined
      };
    }
  }
  const isFirst = !seen.kernel && seen.order.length === 0;
  const whole = isFirst ? wholeNotebookBudget(contextWindow) : budget;
  const text = overviewOf(current, budget, whole);
  return {
    ...common,
    whole: true,
    text,
    marks: marksAfter(text, changed, seen),
    order,
    variables: current.variables ?? {}
  };
}

function marksAfter(
  text: string,
  changed: readonly Cell[],
  seen: Seen
): CellMark[] {
  return changed.map(cell => {
    const owed =
      changeOf(cell, seen) === 'edited' || seen.mark({ id: cell.id })?.unread;
    const unread = owed && !text.includes(`)\n${shownSource(cell.source)}`);
    return { ...markOf(cell), unread: unread || undefined };
  });
}

function changeOf(
  cell: Cell,
  seen: Seen
): 'added' | 'edited' | 'ran' | undefined {
  const before = seen.mark({ id: cell.id });
  if (!before) {
    return 'added';
  }
  const now = markOf(cell);
  if (before.source !== now.source) {
    return 'edited';
  }
  return before.run === now.run ? undefined : 'ran';
}

function cellChanges(
  { cells, activeCell }: NotebookState,
  changed: readonly Cell[],
  seen: Seen,
  budget: number
): string[] {
  const short = shortIds(cells);
  const order = cells.map(cell => cell.id);
  const [present, known] = [new Set(order), new Set(seen.order)];
  const deleted = seen.order.filter(id => !present.has(id));
  const hasOnlyRun = (cell: Cell): boolean => changeOf(cell, seen) === 'ran';
  const room = budget * 0.4;
  // The model knows the code of a cell that has only run, so an edit gets the room.
  const source = fairShare(
    room,
    changed.map(it => (hasOnlyRun(it) ? KNOWN_SOURCE : countTokens(it.source)))
  );
  const where = (id: string): string => {
    const above = order[order.indexOf(id) - 1];
    return above ? `after ${short(above)}` : 'at the top';
  };
  const excerpt = (cell: Cell): string => {
    const ran = hasOnlyRun(cell);
    const label = known.has(cell.id)
      ? ran
        ? 'Run state changed'
        : 'Edited'
      : `Added ${where(cell.id)}`;
    const tokens = {
      source: ran ? Math.min(source, KNOWN_SOURCE) : source,
      outputs: Math.min(Math.floor(room / changed.length), 300)
    };
    return `${label}:\n${cellExcerpt(cell, short(cell.id), tokens)}`;
  };
  const shown = cells.filter(
    cell => changed.includes(cell) || !known.has(cell.id)
  );
  const moved = movedCells(
    seen.order.filter(id => present.has(id)),
    order.filter(id => known.has(id))
  );
  return [
    activeCell && activeCell !== seen.activeCell
      ? `Active cell: ${short(activeCell)}`
      : '',
    deleted.length > 0 ? `Deleted cells: ${deleted.map(short).join(', ')}` : '',
    ...moved.map(id => `Moved: ${short(id)} is now ${where(id)}`),
    ...shown.map(excerpt)
  ];
}

/** The cells that have another one above them than before. */
function movedCells(
  before: readonly string[],
  now: readonly string[]
): string[] {
  const above = new Map(before.map((id, index) => [id, before[index - 1]]));
  return now.filter((id, index) => above.get(id) !== now[index - 1]);
}

function changedVariables(
  { variables }: NotebookState,
  seen: Seen
): Observation['variables'] {
  if (!variables) {
    return {};
  }
  const gone = [...seen.variables.keys()].filter(
    name => !Object.hasOwn(variables, name)
  );
  return Object.fromEntries([
    ...Object.entries(variables).filter(
      ([name, summary]) => seen.variables.get(name) !== summary
    ),
    ...gone.map((name): [string, null] => [name, null])
  ]);
}

function kernelChanges(
  { kernel }: NotebookState,
  seen: Seen,
  changes: Observation['variables'],
  budget: number
): string[] {
  const before = seen.kernel?.process;
  const restarted = before && kernel.process && before !== kernel.process;
  const entries = Object.entries(changes);
  const gone = entries
    .filter(([, summary]) => summary === null)
    .map(([name]) => name);
  const set = entries.filter(
    (entry): entry is [string, string] => entry[1] !== null
  );
  return [
    seen.kernel?.state === CLOSED ? 'The notebook is open again.' : '',
    kernel.state === seen.kernel?.state ? '' : kernelLine(kernel),
    restarted
      ? 'The kernel has been restarted, so earlier variables are lost.'
      : '',
    gone.length > 0 && !restarted
      ? `Deleted variables: ${gone.join(', ')}`
      : '',
    variableLines(
      'New or changed variables',
      Object.fromEntries(set),
      budget / 4
    )
  ];
}

export function closing(seen: Seen): Observation | undefined {
  return seen.kernel?.state === CLOSED
    ? undefined
    : {
        text: '<notebook_changes>\nThe user has closed the notebook.\n</notebook_changes>',
        whole: false,
        marks: [],
        kernel: { ...seen.kernel, state: CLOSED },
        variables: {},
        stale: seen.stale
      };
}
