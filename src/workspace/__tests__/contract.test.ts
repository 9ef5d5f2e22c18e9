import { MemoryWorkspace } from './memory';
import { CONTRACT, PROGRAMS } from './notebook-contract';

describe('a notebook in memory', () => {
  it.each(CONTRACT)('$name', async ({ cells, act, expected }) => {
    const { own, kernel } = new MemoryWorkspace(
      cells.map(cell =>
        typeof cell === 'string'
          ? cell
          : { ...cell, type: cell.cell_type ?? 'code' }
      )
    );
    kernel.outputsOf = code => PROGRAMS[code];
    expect(await act(own)).toEqual(expected);
  });
});
