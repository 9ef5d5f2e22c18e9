import { z } from 'zod';
import { Cell, CELL_TYPES } from '../../notebook/cell';
import { shortIds } from '../../notebook/cell-ids';
import { cellExcerpt } from '../../describe/cell-text';
import { messageOf, Refusal } from '../../base/errors';
import { parseOutputs, textOf } from '../../notebook/output';
import { conceal } from '../../privacy/conceal';
import { isPrivate } from '../../privacy/tag';

const TOKENS = { source: Infinity, outputs: 200 };

const storedCell = z.object({
  id: z.string().catch(''),
  cell_type: z.enum(CELL_TYPES).catch('raw'),
  source: z.unknown(),
  metadata: z.record(z.string(), z.unknown()).catch({}),
  execution_count: z.number().nullable().catch(null),
  outputs: z.array(z.unknown()).catch([])
});
const storedNotebook = z.object({ cells: z.array(storedCell) });

/** The JSON of a notebook as its cells, with short outputs, and nothing encoded or private. */
export function notebookAsText(name: string, json: string): string {
  const cells = conceal(parse(name, json).map(asCell));
  const short = shortIds(cells);
  return cells
    .map((cell, index) =>
      cellExcerpt(cell, short(cell.id) || `number ${index + 1}`, TOKENS)
    )
    .join('\n');
}

function parse(name: string, json: string): z.infer<typeof storedCell>[] {
  try {
    return storedNotebook.parse(JSON.parse(json)).cells;
  } catch (error) {
    const cause =
      error instanceof z.ZodError
        ? 'it has no list of cells'
        : messageOf(error);
    throw new Refusal(`${name} is not a notebook of format 4: ${cause}.`);
  }
}

function asCell(stored: z.infer<typeof storedCell>): Cell {
  const outputs = parseOutputs(stored.outputs);
  return {
    id: stored.id,
    type: stored.cell_type,
    source: textOf(stored.source) ?? '',
    executionCount: stored.execution_count,
    private: isPrivate(stored.metadata),
    editable: true,
    deletable: true,
    running: false,
    failed: outputs.some(output => output.output_type === 'error'),
    outputs: () => outputs,
    toJSON: () => stored
  };
}
