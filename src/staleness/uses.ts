import { FlowCell, Gone, RANDOM_STATE } from './graph';
import { Names } from './names';
import { Observation } from './observation';

/** The functions and classes that the cells above have defined, by name. */
export type Functions = Map<string, Names['functions'][number]>;

/** Bounds the work for a cell that calls into a long chain of functions. */
const MOST_FOLLOWED = 500;

/** A cell that sorts a list changes nothing the second time, so earlier runs of the same code count too. */
export function observationsOf(
  { run }: FlowCell,
  earlier: readonly Gone[]
): Observation[] {
  const alike = earlier.filter(it => it.names?.digest === run?.names?.digest);
  const seen = [...alike, run].flatMap(it => it?.observed ?? []);
  // Edited code probably still changes what it changed, but its text tells what it binds now.
  return run?.edited
    ? seen.map(it => ({
        ...it,
        writes: it.writes.filter(write => write.inPlace)
      }))
    : seen;
}

/** What a cell does with names, from its text and from what the kernel saw of its runs. */
export interface Uses {
  reads: Set<string>;
  binds: Set<string>;
  changes: Set<string>;
  passes: Set<string>;
}

export function usesOf(
  names: Names,
  seen: readonly Observation[],
  functions: Readonly<Functions>
): Uses {
  const own = new Set([...names.defines, ...names.deletes]);
  const written = seen.flatMap(it => it.writes);
  const inPlace = written.filter(it => it.inPlace).map(it => it.name);
  const uses = {
    reads: new Set(names.reads),
    binds: new Set([
      ...own,
      ...written.flatMap(it => (it.inPlace ? [] : it.name))
    ]),
    changes: new Set([...names.changes, ...inPlace]),
    passes: new Set(names.mayChange)
  };
  const read = (more: readonly string[] = []): void =>
    more.filter(it => !own.has(it)).forEach(it => uses.reads.add(it));
  read([...inPlace, ...seen.flatMap(it => it.reads)]);
  if (names.seeds) {
    uses.binds.add(RANDOM_STATE);
  } else if (names.draws || seen.some(it => it.draws)) {
    uses.reads.add(RANDOM_STATE);
  }
  const leads = new Map(seen.flatMap(it => it.leads));
  // The loop also visits the names that it adds.
  for (const name of uses.reads) {
    if (uses.reads.size >= MOST_FOLLOWED) {
      break;
    }
    const called = functions.get(name);
    read(called?.reads);
    read(leads.get(name));
    called?.changes.forEach(it => uses.changes.add(it));
    called?.mayChange.forEach(it => uses.passes.add(it));
  }
  return uses;
}
