import { z } from 'zod';
import { Cell, CELL_TYPES } from '../../notebook/cell';
import { shortIds } from '../../notebook/cell-ids';
import { cellExcerpt } from '../../describe/cell-text';
import { messageOf, Refusal } from '../../base/errors';
import { parseOutputs, textOf } from '../../notebook/output';
import { concealStored } from '../../privacy/stored-cells';
import { isPrivate, isShared, SHARED_KEY } from '../../privacy/tag';

const TOKENS = { source: Infinity, outputs: 200 };

const storedCell = z.object({
  id: z.string().catch(''),
  cell_type: z.enum(CELL_TYPES).catch('raw'),
  source: z.unknown(),
  metadata: z.record(z.string(), z.unknown()).catch({}),
  execution_count: z.number().nullable().catch(null),
  outputs: z.array(z.unknown()).catch([])
});
const storedNotebook = z.object({
  cells: z.array(storedCell),
  metadata: z.record(z.string(), z.unknown()).catch({})
});

/** The JSON of a notebook as its cells, with short outputs, and nothing encoded or private. */
export function notebookAsText(
  name: string,
  json: string,
  open: readonly Cell[] = []
): string {
  const { cells: stored, metadata } = parse(name, json);
  const cells = concealStored(stored.map(asCell), metadata, open);
  const short = shortIds(cells);
  return cells
    .map(cell => cellExcerpt(cell, short(cell.id), TOKENS))
    .join('\n');
}

function parse(name: string, json: string): z.infer<typeof storedNotebook> {
  try {
    return storedNotebook.parse(JSON.parse(json));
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
  const source = textOf(stored.source) ?? '';
  return {
    id: stored.id,
    type: stored.cell_type,
    source,
    executionCount: stored.execution_count,
    private: isPrivate(stored.metadata),
    shared: isShared(stored.metadata[SHARED_KEY], source),
    editable: true,
    deletable: true,
    running: false,
    failed: outputs.some(output => output.output_type === 'error'),
    outputs: () => outputs,
    toJSON: () => stored
  };
}
