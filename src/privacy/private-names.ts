import { Cell } from '../notebook/cell';
import { Graph } from '../staleness/graph';
import { NameCache, Names } from '../staleness/names';
import { Runs } from '../staleness/runs';

/** Whether a variable's value is kept from the model. */
export type IsHidden = (name: string) => boolean;

/** With the dots that R's names may have, and without. */
const WORDS = [/[\p{XID_Continue}.]+/gu, /\p{XID_Continue}+/gu];
const LOADS_NAMES =
  /\b(?:load|source|attach|list2env|exec|globals)\s*\(|%(?:run|store)\b|import\s+\*/;

/** Works out which variables private cells have set. Where it cannot tell, it hides more. */
export class PrivateNames {
  /** The private cells, with those that were private when they were deleted. */
  private readonly ids = new Set<string>();

  constructor(private readonly runs: Runs) {}

  note(cells: readonly Pick<Cell, 'id' | 'private'>[]): void {
    for (const cell of cells) {
      if (cell.private) {
        this.ids.add(cell.id);
      } else {
        this.ids.delete(cell.id);
      }
    }
  }

  includesCell(cellId: string): boolean {
    return this.ids.has(cellId);
  }

  /** Undefined where nothing is private. Without a cache, each word of a private cell counts as a name. */
  async find(
    cells: readonly Cell[],
    cache: NameCache | undefined,
    graph: () => Promise<Graph>
  ): Promise<IsHidden | undefined> {
    this.note(cells);
    // The kernel still has what a cell defined before it was edited or deleted.
    const sources = [
      ...cells
        .filter(it => it.private && it.type === 'code')
        .map(it => it.source),
      ...[...this.ids].flatMap(id => this.runs.all(id).map(run => run.source))
    ];
    if (sources.length === 0) {
      return undefined;
    }
    try {
      const known = await cache?.of(sources);
      const lists = sources.map(it => namesSetBy(it, known?.get(it)));
      if (lists.includes(undefined)) {
        return () => true;
      }
      // These have what the cells set through other cells' functions.
      const own = (await graph()).nodes.filter(node => this.ids.has(node.id));
      const hidden = new Set(
        [...lists, ...own.map(it => [...it.writes])].flat()
      );
      return name => hidden.has(name.normalize('NFKC'));
    } catch {
      return () => true;
    }
  }
}

/** Undefined if it may set any. */
function namesSetBy(
  source: string,
  names?: Names | null
): string[] | undefined {
  if (names ? names.opaque : LOADS_NAMES.test(source)) {
    return undefined;
  }
  if (!names) {
    const text = source.normalize('NFKC');
    return WORDS.flatMap(word => text.match(word) ?? []);
  }
  const later = names.functions.flatMap(it => it.changes);
  return [...names.defines, ...names.changes, ...later];
}
