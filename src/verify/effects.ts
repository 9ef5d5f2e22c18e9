import { guessEffects } from './guess-effects';
import { Translation } from '../base/translation';
import { CodeCell } from './report';
import { isMarked } from './tags';

const KINDS = ['files', 'database', 'network', 'shell'] as const;
type Kind = (typeof KINDS)[number];

/** Cells that seem to do one kind of thing outside their kernel. */
export interface Effect {
  kind: Kind;
  cells: CodeCell[];
}

const LISTED = 6;

/** What the cells that would run seem to do. The clean kernel's own folder and variables do not matter. */
export function outsideEffects(cells: readonly CodeCell[]): Effect[] {
  const running = cells.filter(cell => !isMarked(cell, 'skip'));
  const guesses = guessEffects(running.map(cell => cell.source)).map(kinds =>
    kinds.map(kind => (kind === 'download' ? 'network' : kind))
  );
  return KINDS.map(kind => ({
    kind,
    cells: running.filter((_, at) => guesses[at]?.includes(kind))
  })).filter(effect => effect.cells.length > 0);
}

/** For the user: one sentence for each kind, with the cells' positions. */
export function describeEffects(
  effects: readonly Effect[],
  trans: Translation
): string[] {
  return effects.map(({ kind, cells }) => {
    const { length } = cells;
    const list =
      cells
        .slice(0, LISTED)
        .map(cell => cell.position)
        .join(', ') + (length > LISTED ? ', …' : '');
    return {
      files: trans._n(
        'Cell %2 seems to write files.',
        'Cells %2 seem to write files.',
        length,
        list
      ),
      database: trans._n(
        'Cell %2 seems to change a database.',
        'Cells %2 seem to change a database.',
        length,
        list
      ),
      network: trans._n(
        'Cell %2 seems to call the network.',
        'Cells %2 seem to call the network.',
        length,
        list
      ),
      shell: trans._n(
        'Cell %2 seems to run a shell.',
        'Cells %2 seem to run a shell.',
        length,
        list
      )
    }[kind];
  });
}
