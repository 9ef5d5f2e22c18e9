import { FIGURES_KEY } from '../../figures/key';
import { FigureTracker } from '../../figures/tracker';
import { PrivateData } from '../../privacy/private-data';
import { Shield } from '../../privacy/shield';
import { isPrivate, isShared, SHARED_KEY } from '../../privacy/tag';
import { analyse } from '../../staleness/dataflow';
import { NameCache } from '../../staleness/names';
import { Runs } from '../../staleness/runs';
import { Refusal } from '../../base/errors';
import { KernelUnavailable } from '../../notebook/kernel';
import { draw } from '../../verify/__tests__/support';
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

/** Stands for the browser's storage and the notebook's metadata. */
export class MemoryRecords {
  browser;
  metadata;

  read() {
    return structuredClone([this.browser, this.metadata].filter(Boolean));
  }

  write(whole, leftOver) {
    [this.browser, this.metadata] = [whole, leftOver];
  }
}

const shields = [];

// A shield's private lines are masked everywhere until it is disposed.
afterEach(() => shields.splice(0).forEach(shield => shield.dispose()));

export class MemoryCell {
  id;
  type = 'code';
  source = '';
  executionCount = null;
  running = false;
  stored = [];
  metadata: Record<string, unknown> = {};
  attachments;

  constructor({ outputs = [], ...fields }) {
    Object.assign(this, fields, { stored: outputs });
  }

  /** A test may set these as fields, in place of the metadata. */
  private?: boolean;
  shared?: boolean;
  editable?: boolean;
  deletable?: boolean;

  /** The cell as it is now. */
  read() {
    const { id, type, source, executionCount, running, metadata } = this;
    return {
      id,
      type,
      source,
      executionCount,
      running,
      private: this.private ?? isPrivate(metadata),
      shared: this.shared ?? isShared(metadata[SHARED_KEY], source),
      editable: this.editable ?? metadata.editable !== false,
      deletable: this.deletable ?? metadata.deletable !== false,
      failed: this.failed,
      outputs: () => this.outputs(),
      toJSON: () => this.toJSON()
    };
  }

  record() {
    return this.metadata[FIGURES_KEY];
  }

  setRecord(record) {
    delete this.metadata[FIGURES_KEY];
    Object.assign(this.metadata, record && { [FIGURES_KEY]: record });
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
  /** The latest execution count. */
  count = 0;
  readonly runs = new Runs();
  private readonly underWay = new Set<(outcome) => void>();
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
      this.underWay.add(resolve);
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
    const lost = { status: 'kernel-lost', cause: 'restarted' };
    this.underWay.forEach(end => end(lost));
    this.underWay.clear();
    this.count = 0;
    this.runs.nextKernel();
    this.process += '+';
    this.variables = {};
    this.status = 'idle';
    this.activity++;
  }
}

/** Then only edits make cells stale. */
const noParser = () => Promise.reject(new Error('There is no parser.'));

/** It keeps the contract of notebook-contract.ts, as the live notebook does. */
class MemoryNotebook {
  kernel = new MemoryKernel();
  verifier = { draw };
  activeCellId;
  list: MemoryCell[];
  readonly guard: Shield;
  private readonly names: NameCache;
  private readonly figures = new FigureTracker((id, record) =>
    this.cell(id).setRecord(record)
  );

  /** A cell is its source, or its fields. Ids default to c1, c2 and so on. */
  constructor(
    public path,
    cells = [],
    { parse = noParser, records = new MemoryRecords(), kernelId = 'first' } = {}
  ) {
    this.guard = new Shield({
      kernel: this.kernel,
      runs: this.kernel.runs,
      parse,
      data: new PrivateData(records, this.kernel.runs),
      kernelId: () => kernelId,
      cells: () => this.list.map(cell => cell.read())
    });
    this.names = new NameCache(parse);
    shields.push(this.guard);
    this.list = cells.map(
      (cell, index) =>
        new MemoryCell({
          id: `c${index + 1}`,
          ...(typeof cell === 'string' ? { source: cell } : cell)
        })
    );
    this.activeCellId = this.list[0]?.id;
    this.list.forEach(cell => this.kernel.runs.of(cell));
    this.kernel.runs.nextKernel();
  }

  cells() {
    return this.guard.cells();
  }

  hasPrivateData() {
    return this.guard.hasPrivateData();
  }

  dataflow() {
    const cells = this.list.map(cell => cell.read());
    const isPython = this.kernel.language === 'python';
    return analyse(cells, this.kernel.runs, isPython ? this.names : undefined);
  }

  async staleText() {
    return this.figures.check(this.list);
  }

  shield(id, outputs) {
    return this.guard.outputs(id, outputs);
  }

  cell(id) {
    return this.list.find(cell => cell.id === id);
  }

  sources() {
    return this.list.map(cell => cell.source);
  }

  write(change) {
    const { cellId: id, kind, after } = change;
    if (kind === 'insert') {
      const { cellType: type, metadata = {} } = change;
      const cell = new MemoryCell({ id, type, source: after, metadata });
      this.list.splice(this.below(change.place), 0, cell);
    } else if (kind === 'restore') {
      const { cell_type: type, source, metadata, attachments } = change.cell;
      const cell = new MemoryCell({ id, type, source, metadata, attachments });
      this.list.splice(this.below(change.place), 0, cell);
      this.write({ ...change, kind: 'outputs' });
    } else if (kind === 'outputs') {
      this.existing(id).stored = change.cell.outputs ?? [];
      this.existing(id).executionCount = change.cell.execution_count ?? null;
    } else if (kind === 'edit') {
      this.existing(id).source = after;
    } else if (kind === 'move') {
      this.move(this.existing(id), this.below(after));
    } else {
      this.remove(this.existing(id));
    }
    return undefined;
  }

  restored(id) {
    const cell = this.cell(id);
    if (cell) {
      this.kernel.runs.restored(cell);
    }
  }

  runCell(id) {
    const { kernel } = this;
    const cell = this.existing(id);
    if (cell.type !== 'code') {
      const done = Promise.resolve({ status: 'ok' });
      return { done, outputs: () => [], interrupt() {}, onInput() {} };
    }
    const executionCount = ++kernel.count;
    kernel.runs.record(id, executionCount, cell.source);
    this.guard.data.noteRun(cell.source, id);
    Object.assign(cell, { running: true, executionCount: null, stored: [] });
    const run = kernel.runScratch(cell.source, stored =>
      Object.assign(cell, { running: false, executionCount, stored })
    );
    return this.guard.run(id, run);
  }

  private existing(id) {
    const cell = this.cell(id);
    if (!cell) {
      throw new Refusal('That cell is no longer in the notebook.');
    }
    return cell;
  }

  private below(place) {
    return place === null ? 0 : this.list.indexOf(this.existing(place)) + 1;
  }

  private move(cell, gap) {
    if (cell.running) {
      throw new Refusal('That cell is running, and would lose its output.');
    }
    const others = cells => cells.filter(other => other !== cell);
    const [above, below] = [this.list.slice(0, gap), this.list.slice(gap)];
    this.list = [...others(above), cell, ...others(below)];
  }

  private remove(cell) {
    const index = this.list.indexOf(cell);
    this.list = this.list.toSpliced(index, 1);
    if (this.activeCellId === cell.id) {
      this.activeCellId = (this.list[index] ?? this.list.at(-1))?.id;
    }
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

  constructor(cells = [], { path = 'a.ipynb', files = {}, ...options } = {}) {
    this.own = new MemoryNotebook(path, cells, options);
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
