import { Cell, realSource } from '../../notebook/cell';
import { Proposal } from '../tool';

/** The code of cells that are to run: as the log may keep it, and as the user must see it. */
export function shownCode(
  cells: readonly Cell[]
): Pick<Proposal, 'code' | 'realCode' | 'codeCells'> {
  return {
    code: cells.map(cell => cell.source).join('\n\n'),
    codeCells: cells,
    realCode: cells.some(cell => cell.private)
      ? cells.map(realSource).join('\n\n')
      : undefined
  };
}
