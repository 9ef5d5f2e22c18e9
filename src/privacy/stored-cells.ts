import { Cell, realSource } from '../notebook/cell';
import { Runs } from '../staleness/runs';
import { conceal } from './conceal';
import { PrivateCode } from './private-code';
import { PrivateData } from './private-data';
import { parseRecords, RECORD_KEY } from './private-record';

/**
 * The cells of a notebook's file as the model may know them. The file may be a copy from before a
 * cell was tagged, so what is private among the `open` notebook's cells is private here too.
 */
export function concealStored(
  stored: readonly Cell[],
  metadata: Record<string, unknown>,
  open: readonly Cell[]
): Cell[] {
  const tagged = open.filter(cell => cell.private).map(realSource);
  const derived = open.filter(cell => cell.derived).map(cell => cell.source);
  // Old files have no ids.
  const cells = stored.map((cell, at) => ({
    ...cell,
    id: cell.id || `number ${at + 1}`,
    private: cell.private || tagged.includes(cell.source)
  }));
  const outputs = cells
    .filter(cell => derived.includes(cell.source))
    .map(cell => cell.id);
  const records = [
    ...parseRecords([metadata[RECORD_KEY]]),
    { names: {}, outputs }
  ];
  const data = new PrivateData(
    { read: () => records, write: () => undefined },
    new Runs()
  );
  if (!data.update(cells, undefined)) {
    return cells;
  }
  const privacy = data.privacy(cells);
  return conceal(
    cells,
    privacy,
    new PrivateCode(cells, privacy.privateSources)
  );
}
