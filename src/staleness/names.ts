import * as z from 'zod/mini';

const list = z.array(z.string());

/** What a cell's source does with the notebook's names. */
const names = z.object({
  /** The same for sources that differ only in comments and layout. */
  digest: z.string(),
  defines: list,
  deletes: list,
  /** Those of `defines` that are imported. */
  imports: list,
  /** Names whose earlier values it may use. */
  reads: list,
  /** Those of `reads` without which it fails. */
  needs: list,
  /** Names whose values its text changes in place, as by assigning to an item. */
  changes: list,
  /** Names on which it uses `+=` or the like. */
  augments: list,
  /** Names in calls whose results are thrown away. Only the kernel can tell what those do. */
  mayChange: list,
  /** The same for its last expression, whose result is thrown away unless the cell shows it. */
  mayChangeLast: list,
  /** What its functions and classes do once they are used. */
  functions: z.array(
    z.object({ name: z.string(), reads: list, changes: list, mayChange: list })
  ),
  /** Whether its text seeds the global random generator, and whether it draws from it. */
  seeds: z.boolean(),
  draws: z.boolean(),
  /** Whether it may define names that its text does not show, as `%run` does. */
  opaque: z.boolean()
});
export type Names = z.infer<typeof names>;

/** Null for a source that cannot be parsed. */
export const parsedSources = z.array(z.nullable(names));
export type Parser = (
  sources: string[]
) => Promise<z.infer<typeof parsedSources>>;

/** The names in one notebook's sources. Only a source that is new is sent to the parser. */
export class NameCache {
  private known = new Map<string, Names | null>();
  private ahead: Promise<unknown> | undefined;

  constructor(private readonly parse: Parser) {}

  /** Parses a source now, so that `of` need not wait for it later. If that fails, `of` tries again. */
  parseAhead(source: string): void {
    if (!this.known.has(source)) {
      this.ahead = this.parse([source]).then(
        ([names = null]) => this.known.set(source, names),
        () => undefined
      );
    }
  }

  async of(sources: Iterable<string>): Promise<Map<string, Names | null>> {
    await this.ahead;
    const { known } = this;
    const wanted = [...new Set(sources)];
    const found = new Map(wanted.map(it => [it, known.get(it) ?? null]));
    const fresh = wanted.filter(source => !known.has(source));
    const answers = fresh.length > 0 ? await this.parse(fresh) : [];
    fresh.forEach((source, at) => found.set(source, answers[at] ?? null));
    return (this.known = found);
  }
}
