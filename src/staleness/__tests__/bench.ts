import { analyse } from '../dataflow';
import { NameCache } from '../names';
import { Runs } from '../runs';
import { fingerprint } from '../../base/fingerprint';
import { toyNames, toyParser } from './toy-names';

function observation(writes) {
  const usual = { inPlace: true, added: [], altered: [0] };
  return {
    reads: [],
    leads: [],
    draws: false,
    writes: writes.map(write => ({ ...usual, ...write }))
  };
}

/** Cells of the toy language, with a kernel whose values tell all that went into them. */
export class Bench {
  cells = [];
  values = new Map();
  runs = new Runs();
  sent = [];
  private count = 0;
  private made = 0;
  private cache = new NameCache(sources => {
    this.sent.push(...sources);
    return toyParser(sources);
  });

  constructor(...sources) {
    sources.forEach(source => this.insert(this.cells.length, source));
    this.cells.forEach(cell => this.execute(cell));
  }

  get observes() {
    return false;
  }

  /** Gives a cell's last run these writes, as the kernel would report them. */
  saw(id, ...writes) {
    this.runs.all(id).at(-1).observed = observation(writes);
    return this;
  }

  insert(index, source) {
    const cell = {
      id: `c${++this.made}`,
      type: 'code',
      source,
      outputs: () => []
    };
    this.cells.splice(index, 0, { ...cell, executionCount: null });
    return this;
  }

  cell(id) {
    return this.cells.find(cell => cell.id === id);
  }

  edit(id, source) {
    this.cell(id).source = source;
    return this;
  }

  remove(id) {
    this.cells = this.cells.filter(cell => cell.id !== id);
    return this;
  }

  run(...ids) {
    ids.forEach(id => this.execute(this.cell(id)));
    return this;
  }

  flow() {
    return analyse(this.cells, this.runs, this.cache);
  }

  async stale() {
    const causes = [...(await this.flow()).stale];
    return causes.map(([id, cause]) => [id, ...Object.values(cause)].join(' '));
  }

  async toRefresh() {
    return (await this.flow()).toRefresh(name => this.values.has(name));
  }

  private execute(cell) {
    const { reads, defines, changes, mayChange } = toyNames(cell.source);
    const inputs = reads.map(name => this.values.get(name));
    cell.output = fingerprint(cell.source + inputs.join());
    const written = [...defines, ...changes, ...mayChange];
    written.forEach(name => this.values.set(name, cell.output));
    cell.executionCount = ++this.count;
    this.runs.record(cell.id, this.count, cell.source);
    if (this.observes) {
      const writes = written.map(name => ({
        name,
        inPlace: !defines.includes(name)
      }));
      this.saw(cell.id, ...writes);
    }
  }
}

/** Its kernel has been observed from the start. */
export class ObservedBench extends Bench {
  get observes() {
    return true;
  }
}
