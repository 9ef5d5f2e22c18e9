import { analyse } from '../../staleness/dataflow';
import { Runs } from '../../staleness/runs';
import { Refusal } from '../../base/errors';
import { KernelUnavailable } from '../../notebook/kernel';
import { MemoryFiles } from './memory-files';
import { MemoryShell } from './memory-shell';
import { MemoryWeb } from './memory-web';

export const printed = (text, name = 'stdout') => ({
  output_type: 'stream',
  name,
  text
});

export const raised = (ename, evalue, traceback = []) => ({
  output_type: 'error',
  ename,
  evalue,
  traceback
});

export const displayed = data => ({ output_type: 'display_data', data });

export class MemoryCell {
  id;
  type = 'code';
  source = '';
  executionCount = null;
  editable = true;
  deletable = true;
  running = false;
  stored = [];
  metadata = {};
  attachments;

  constructor({ outputs = [], ...fields }) {
    Object.assign(this, fields, { stored: outputs });
  }

  get failed() {
    return this.stored.some(output => output.output_type === 'error');
  }

  outputs() {
    return this.stored;
  }

  toJSON() {
    const { id, type, source, stored, executionCount, metadata, attachments } =
      this;
    return {
      id,
      cell_type: type,
      source,
      metadata,
      ...(attachments && { attachments }),
      ...(type === 'code' && {
        outputs: stored,
        execution_count: executionCount
      })
    };
  }
}

/** A kernel that runs nothing: a test says what code outputs and what helpers answer. */
class MemoryKernel {
  name = 'Python 3 (ipykernel)';
  language = 'python';
  status = 'idle';
  activity = 0;
  process = 'first';
  /** Summaries by name. */
  variables = {};
  /** All code that was run, in order. */
  ran = [];
  interrupts = 0;
  /** The outputs of some code, or a promise of them. */
  outputsOf: (code: string) => unknown = () => [];
  /** Functions by "module.function". */
  helpers: Record<string, (args) => unknown> = {
    'variables.summarize': () => ({
      process: this.process,
      summaries: { ...this.variables }
    }),
    'system.describe': () => ({ languageVersion: '3.12.0', os: 'Linux' })
  };

  async settled() {}

  async whenFree(signal) {
    while (this.status === 'busy') {
      await new Promise(resolve => setTimeout(resolve));
      signal.throwIfAborted();
    }
    return undefined;
  }

  async call(helper, args) {
    if (this.status !== 'idle' || !this.helpers[helper]) {
      throw new KernelUnavailable(`The kernel is ${this.status}.`);
    }
    return this.helpers[helper](args);
  }

  runScratch(code, onEnd: (outputs) => void = () => {}) {
    this.ran.push(code);
    this.activity++;
    this.status = 'busy';
    let outputs = [];
    let interrupt;
    const interrupted = new Promise(resolve => {
      interrupt = () => {
        this.interrupts++;
        resolve([raised('KeyboardInterrupt', '')]);
      };
    });
    const done = Promise.race([this.outputsOf(code), interrupted]).then(end => {
      this.status = 'idle';
      this.activity++;
      outputs = Array.isArray(end) ? end : [];
      onEnd(outputs);
      const failed = outputs.some(output => output.output_type === 'error');
      return Array.isArray(end) ? { status: failed ? 'error' : 'ok' } : end;
    });
    return { done, outputs: () => outputs, interrupt, onInput: () => {} };
  }

  async restart() {
    this.process += '+';
    this.variables = {};
    this.status = 'idle';
    this.activity++;
  }
}

class MemoryNotebook {
  kernel = new MemoryKernel();
  activeCellId;
  list: MemoryCell[];
  private count = 0;

  /** A cell is its source, or its fields. Ids default to c1, c2 and so on. */
  constructor(
    public path,
    cells = []
  ) {
    this.list = cells.map(
      (cell, index) =>
        new MemoryCell({
          id: `c${index + 1}`,
          ...(typeof cell === 'string' ? { source: cell } : cell)
        })
    );
    this.activeCellId = this.list[0]?.id;
  }

  cells() {
    return [...this.list];
  }

  dataflow() {
    return analyse(this.list, new Runs(), undefined);
  }

  shield(_id, outputs) {
    return outputs;
  }

  cell(id) {
    return this.list.find(cell => cell.id === id);
  }

  sources() {
    return this.list.map(cell => cell.source);
  }

  write(change) {
    const { cellId: id, cellType: type, kind, after, metadata = {} } = change;
    const cell =
      this.cell(id) ?? new MemoryCell({ id, type, source: after, metadata });
    if (kind === 'restore') {
      const { cell_type: type, source, metadata, attachments } = change.cell;
      Object.assign(cell, { type, source, metadata, attachments });
    }
    if (kind === 'restore' || kind === 'outputs') {
      cell.stored = change.cell.outputs ?? [];
      cell.executionCount = change.cell.execution_count ?? null;
    }
    if (kind === 'outputs') {
      return undefined;
    }
    if (kind === 'edit') {
      cell.source = after;
      return undefined;
    }
    this.list = this.list.filter(other => other !== cell);
    if (kind !== 'delete') {
      const above = kind === 'move' ? after : change.place;
      const index = this.list.findIndex(other => other.id === above);
      this.list.splice(index + 1, 0, cell);
    }
    return undefined;
  }

  restored() {}

  runCell(id) {
    const cell = this.cell(id);
    cell.running = true;
    return this.kernel.runScratch(cell.source, stored =>
      Object.assign(cell, {
        running: false,
        executionCount: ++this.count,
        stored
      })
    );
  }
}

export class MemoryWorkspace {
  readonly own: MemoryNotebook;
  readonly others = new Map<string, MemoryNotebook>();
  readonly files;
  readonly shell = new MemoryShell();
  readonly web = new MemoryWeb();
  closed = false;
  private created = 0;

  constructor(cells = [], { path = 'a.ipynb', files = {} } = {}) {
    this.own = new MemoryNotebook(path, cells);
    this.files = new MemoryFiles(() => this.path, files);
  }

  get path() {
    return this.own.path;
  }

  get kernel() {
    return this.own.kernel;
  }

  async notebook(path = this.path) {
    const notebook = path === this.path ? this.own : this.others.get(path);
    if (!notebook || (notebook === this.own && this.closed)) {
      throw new Refusal(`${path} is not open.`);
    }
    return notebook;
  }

  async createNotebook(path) {
    const blank = { id: `c${++this.created}` };
    this.others.set(path, new MemoryNotebook(path, [blank]));
  }

  async removeNotebook(path) {
    this.others.delete(path);
  }

  async fitImage(image) {
    return image;
  }
}
