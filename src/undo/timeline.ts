import { EntryOf, TaskEntry } from '../task/entry';
import { TaskLog } from '../task/log';
import { Limit, RunRecord, StepChange } from '../task/undo-facts';
import { DataLine } from '../notebook/kernel-undo';
import { firstLine } from '../base/plain-text';

/** A task, as far as undo cares. */
export interface Tree {
  readonly log: TaskLog;
  readonly children: readonly Tree[];
}

/** A call that changed something, or an undo. */
export interface Step {
  id: string;
  /** The log beside which its saved cells are. */
  log: TaskLog;
  changes: StepChange[];
  stored?: string;
  runs: RunRecord[];
  /** What it did that undo cannot take back, in the user's words. */
  outside?: string;
  /** Whether a part of its record cannot be read. */
  damaged?: boolean;
  /** What it did to frames and arrays. */
  data?: DataLine[];
  /** How many further ones it changed. */
  moreData?: number;
}

export interface CallStep extends Step {
  title: string;
  code?: string;
  turn: number;
  /** Its entry's place among those of the whole tree. */
  position: number;
}

interface Undone {
  step: Step;
  entry: EntryOf<'reverted'>;
}

/** How far one task's log has been read. */
interface Reading {
  readonly task: Tree;
  readonly runs: Map<string, RunRecord>;
  /** Of the subtasks that have been met. */
  readonly children: Reading[];
  next: number;
  step?: CallStep;
  /** Whether its turn is over, so that a message begins another. */
  waiting: boolean;
}

function readingOf(task: Tree): Reading {
  return { task, runs: new Map(), children: [], next: 0, waiting: false };
}

/** The steps of a task and its subtasks, and which of them are in effect. */
export class Timeline {
  private readonly calls: CallStep[] = [];
  private readonly undone = new Set<string>();
  private readonly reverts = new Set<string>();
  private readonly positions = new Map<TaskEntry, number>();
  private readonly stepOfEnd = new Map<TaskEntry, CallStep>();
  private undos: Undone[] = [];
  private turn = 0;
  private known: CallStep[] | undefined;
  private readonly reading: Reading;

  constructor(private readonly root: Tree) {
    this.reading = readingOf(root);
  }

  /** Reads what has been added to the logs. */
  catchUp(): void {
    this.read(this.reading);
  }

  /** The steps of the last turn that still has any in effect. */
  get lastTurn(): CallStep[] {
    const turn = this.inEffect.at(-1)?.turn;
    return this.inEffect.filter(step => step.turn === turn);
  }

  /** The undo that a redo would take back. There is none once the agent has changed more. */
  get lastUndo(): Undone | undefined {
    return this.undos.at(-1);
  }

  /** The steps in effect that began after an entry. */
  after(entry: TaskEntry): CallStep[] {
    return this.inEffect.filter(step => this.follows(step, entry));
  }

  hasStepsAfter(entry: TaskEntry): boolean {
    const last = this.inEffect.at(-1);
    return last !== undefined && this.follows(last, entry);
  }

  isUndone(end: EntryOf<'tool-ended'>): boolean {
    return this.undone.has(this.stepOfEnd.get(end)?.id ?? '');
  }

  /** Oldest first. */
  get inEffect(): CallStep[] {
    return (this.known ??= this.calls.filter(
      step => changedAnything(step) && !this.undone.has(step.id)
    ));
  }

  private follows({ position }: CallStep, entry: TaskEntry): boolean {
    return position > (this.positions.get(entry) ?? Infinity);
  }

  /** A parent acts only once its subtask is over, so the subtask's updates comes first. */
  private read(reading: Reading): void {
    reading.children.forEach(child => this.read(child));
    const { everything } = reading.task.log;
    for (let entry; (entry = everything[reading.next]); reading.next++) {
      this.known = undefined;
      this.positions.set(entry, this.positions.size);
      this.take(entry, reading);
    }
  }

  private take(entry: TaskEntry, reading: Reading): void {
    const { task, runs, step } = reading;
    switch (entry.type) {
      case 'user':
        this.turn += reading.waiting ? 1 : 0;
        reading.waiting = false;
        break;
      case 'turn-ended':
      case 'reply':
        reading.waiting = entry.type === 'turn-ended';
        reading.step = entry.type === 'reply' ? undefined : step;
        break;
      case 'tool-started':
        reading.step = this.start(entry, task.log);
        break;
      case 'run-started':
        runs.set(entry.run, { ...entry });
        step?.runs.push(runs.get(entry.run) ?? entry);
        break;
      case 'run-ended':
        Object.assign(runs.get(entry.run) ?? {}, entry);
        break;
      case 'tool-ended':
        this.end(entry, step);
        reading.step = undefined;
        break;
      case 'outputs-saved':
        this.calls.find(({ id }) => id === entry.step)?.runs.push(entry.run);
        break;
      case 'damaged':
        this.lose(entry, reading);
        break;
      case 'delegated':
        this.enter(entry.child, reading);
        break;
      case 'reverted':
        this.revert(entry);
    }
  }

  /** A damaged line may have been a part of a step, or the start or end of a turn. */
  private lose(entry: EntryOf<'damaged'>, reading: Reading): void {
    if (entry.index === 0) {
      return;
    }
    this.turn += reading.waiting ? 1 : 0;
    reading.waiting = true;
    reading.step ??= this.start(
      {
        ...entry,
        type: 'tool-started',
        callId: '',
        title: entry.text,
        changes: []
      },
      reading.task.log
    );
    reading.step.damaged = true;
  }

  private enter(id: string, { task, children }: Reading): void {
    const child = task.children.find(({ log }) => log.id === id);
    if (child) {
      const reading = readingOf(child);
      children.push(reading);
      this.read(reading);
    }
  }

  private start(entry: EntryOf<'tool-started'>, log: TaskLog): CallStep {
    const { title, changes, stored, code, index } = entry;
    const command = changes.length === 0 && code && firstLine(code, 60);
    const outside = command ? `${title}: ${command}` : title;
    const step: CallStep = {
      id: `${log.id}.${index}`,
      log,
      title,
      code,
      changes,
      stored,
      runs: [],
      outside: entry.outside ? outside : undefined,
      turn: this.turn,
      position: this.positions.size - 1
    };
    this.calls.push(step);
    return step;
  }

  private end(entry: EntryOf<'tool-ended'>, step?: CallStep): void {
    if (!step) {
      return;
    }
    // Of a call that was cut off, undo takes back whatever it finds done.
    if (!entry.applied && entry.status !== 'unknown') {
      step.changes = [];
    }
    if (entry.status === 'skipped') {
      step.outside = undefined;
    }
    step.data = entry.diff?.data;
    step.moreData = entry.diff?.more;
    this.stepOfEnd.set(entry, step);
    if (changedAnything(step)) {
      this.undos = [];
    }
  }

  /** The subtasks that were under way have a copy of the entry, for their models. */
  private revert(entry: EntryOf<'reverted'>): void {
    const { step: id, changes, stored, runs } = entry;
    if (this.reverts.has(id)) {
      return;
    }
    this.reverts.add(id);
    if (entry.redo) {
      this.undos.pop()?.entry.of.forEach(step => this.undone.delete(step));
    } else {
      entry.of.forEach(step => this.undone.add(step));
      const { log } = this.root;
      this.undos.push({ entry, step: { id, log, changes, stored, runs } });
    }
  }
}

function changedAnything({ changes, runs, outside, damaged }: Step): boolean {
  return (
    changes.length > 0 ||
    damaged === true ||
    outside !== undefined ||
    runs.some(
      run =>
        !run.names ||
        run.cells.length + run.names.length + effectsOf(run).length > 0
    )
  );
}

/** What a run did outside its kernel, as far as the log knows. */
export function effectsOf({ effects = [], observed = [] }: RunRecord): Limit[] {
  return [...effects.map(reason => ({ reason, names: [] })), ...observed];
}
