/** A code cell's source, or a cell in nbformat with anything obvious left out. */
export type CellSpec =
  | string
  | {
      source: string;
      id?: string;
      cell_type?: 'code' | 'markdown' | 'raw';
      metadata?: object;
      outputs?: object[];
      execution_count?: number;
    };

/** A Python notebook in nbformat 4.5. Cells without an id get `c0`, `c1`… by their position. */
export function notebookOf(cells: CellSpec[]) {
  return {
    nbformat: 4,
    nbformat_minor: 5,
    metadata: {
      kernelspec: {
        name: 'python3',
        display_name: 'Python 3 (ipykernel)',
        language: 'python'
      }
    },
    cells: cells.map((spec, index) => {
      const cell = typeof spec === 'string' ? { source: spec } : spec;
      const code = (cell.cell_type ?? 'code') === 'code';
      return {
        id: `c${index}`,
        cell_type: 'code',
        metadata: {},
        ...(code && { outputs: [], execution_count: null }),
        ...cell
      };
    })
  };
}
