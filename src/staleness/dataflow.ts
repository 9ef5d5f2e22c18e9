import { Cell } from '../notebook/cell';
import { FlowCell, Graph, RANDOM_STATE } from './graph';
import { graphOf } from './link';
import { outdatedFiles } from './modules';
import { NameCache, Names } from './names';
import { IsBound, planRun } from './plan';
import { Runs } from './runs';
import { Cause, MissingName, missingNames, staleCells } from './staleness';

/** How values flow between a notebook's cells, at one moment. */
export class Dataflow {
  /** The cells whose outputs are out of date, by id and in order. */
  readonly stale: ReadonlyMap<string, Cause>;
  readonly missing: ReadonlyMap<string, MissingName[]>;
  /** The user's modules that must be reloaded before their cells can be brought up to date. */
  readonly outdated: readonly string[];

  constructor(readonly graph: Graph) {
    const shown = new Set(graph.nodes.filter(it => it.shown).map(it => it.id));
    this.stale = new Map(
      [...staleCells(graph)].filter(([id]) => shown.has(id))
    );
    this.missing = missingNames(graph);
    this.outdated = outdatedFiles(graph);
  }

  /** The ids of the cells to run, in order, after which none is stale. */
  toRefresh(isBound: IsBound): string[] {
    const stale = staleCells(this.graph);
    const wanted = this.graph.nodes.filter(node => stale.has(node.id));
    return planRun(this.graph, wanted, isBound);
  }
}

/** Analyses cells as the user has them. Without a parser, as for another language than Python, only edits show. */
export async function analyse(
  all: readonly Cell[],
  runs: Runs,
  cache: NameCache | undefined
): Promise<Dataflow> {
  const cells = all.filter(cell => cell.type === 'code' && cell.source.trim());
  const ran = cells.map(cell => runs.of(cell));
  const gone = runs.past(new Map(cells.map(({ id }, at) => [id, ran[at]])));
  const known = await cache
    ?.of([...cells, ...ran, ...gone].flatMap(it => it?.source ?? []))
    .catch(() => undefined);
  const namesOf = (source: string): Names | null => known?.get(source) ?? null;
  const meaning = (source: string): string =>
    namesOf(source)?.digest ?? source.trim();
  const flowCells = cells.map((cell, at): FlowCell => {
    const { id, source, failed } = cell;
    const run = ran[at];
    return {
      id,
      failed,
      names: namesOf(source),
      shown: cell.executionCount !== null && !cell.running,
      showsResult: () =>
        cell
          .outputs()
          .some(
            it =>
              it.output_type === 'execute_result' ||
              it.output_type === 'display_data'
          ),
      run: run && {
        observed: run.observed,
        count: run.count,
        time: run.time,
        names: namesOf(run.source),
        edited: meaning(run.source) !== meaning(source)
      }
    };
  });
  const goneCode = gone.map(run => ({ ...run, names: namesOf(run.source) }));
  const consumables = new Set([RANDOM_STATE, ...runs.consumables]);
  const graph = graphOf(flowCells, goneCode, consumables);
  return new Dataflow({ ...graph, modules: runs.modules });
}
