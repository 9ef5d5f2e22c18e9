import { describeOutputs } from '../describe/output-text';
import { Cell } from '../notebook/cell';
import { shortIds } from '../notebook/cell-ids';
import { StaleText } from './tracker';

const MOST_TOLD = 8;

/**
 * A cell's stale figures in words for the model, given the `cells` that it may know. Empty where
 * they are private: even that a figure once matched would tell of an output.
 */
export function tellFigures(
  { id, figures }: Pick<StaleText, 'id' | 'figures'>,
  cells: readonly Cell[]
): string {
  const open = (wanted: string): Cell | undefined =>
    cells.find(it => it.id === wanted && !it.private && !it.derived);
  const short = shortIds(cells);
  const told = (open(id) ? figures : []).flatMap(({ stated, cellId, now }) => {
    const source = open(cellId);
    if (!source) {
      return [];
    }
    // The new value may be part of a secret.
    return now && describeOutputs(source.outputs()).text.includes(now)
      ? `${stated} is now ${now} in ${short(cellId)}`
      : `${stated} is no longer in the output of ${short(cellId)}`;
  });
  return (
    told.slice(0, MOST_TOLD).join(', ') + (told.length > MOST_TOLD ? ', …' : '')
  );
}
