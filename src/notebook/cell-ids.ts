import { Cell } from './cell';
import { Refusal } from '../base/errors';

const SHORT = 8;
const LISTED = 30;

/** A random id in the style of nbformat's. It starts with a letter, so no model takes it for a number. */
export function newId(length = SHORT): string {
  const bytes = crypto.getRandomValues(new Uint8Array(length));
  return Array.from(bytes, (byte, index) =>
    (index === 0 ? 10 + (byte % 6) : byte % 16).toString(16)
  ).join('');
}

/** Gives the form in which the model is shown an id: a prefix, where that is unique and much shorter. */
export function shortIds(cells: readonly Cell[]): (id: string) => string {
  const owners = new Map<string, string | null>();
  for (const { id } of cells) {
    const prefix = id.slice(0, SHORT);
    owners.set(prefix, owners.has(prefix) ? null : id);
  }
  return id => {
    const prefix = id.slice(0, SHORT);
    return id.length <= 12 || owners.get(prefix) === null ? id : prefix;
  };
}

/** The cell with this id, or with the one id that starts so. */
export function findCell(cells: readonly Cell[], given: string): Cell {
  const id = given.trim();
  const exact = cells.find(cell => cell.id === id);
  const matches = exact
    ? [exact]
    : cells.filter(cell => id !== '' && cell.id.startsWith(id));
  const [match] = matches;
  if (match && matches.length === 1) {
    return match;
  }
  const short = shortIds(cells);
  const list = (some: readonly Cell[]): string =>
    some
      .slice(0, LISTED)
      .map(cell => short(cell.id))
      .join(', ') + (some.length > LISTED ? ', … (see read_notebook)' : '');
  throw new Refusal(
    match
      ? `Several cell ids start with "${id}": ${list(matches)}.`
      : `No cell has the id "${id}". The ids are: ${list(cells)}.`
  );
}

/** The id of the cell above, or null at the top. */
export function placeOf(cells: readonly Cell[], id: string): string | null {
  return cells[cells.findIndex(cell => cell.id === id) - 1]?.id ?? null;
}
