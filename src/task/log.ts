import { Observable } from '../base/observable';
import { Translation } from '../base/translation';
import { Fact, standing, TaskEntry } from './entry';
import { lineOf, wholeLine } from './large-texts';
import { parseLog, withStanding } from './parse-log';
import { Row, Rows } from './rows';
import { Seen } from './seen';
import { FIRST_STATE, stateAfter, TaskState } from './state';
import { TaskStore } from './store';
import { NO_TOTALS, summarize, TaskSummary, totalsAfter } from './summary';

/** Facts about the task as a whole, which going back in its conversation does not undo. */
const LASTING = new Set([
  'started',
  'moved',
  'titled',
  'system',
  'mode',
  'profile',
  'revoked',
  'reverted',
  'damaged'
]);

/** What the user chooses between turns. It stands even if another page has added to the log meanwhile. */
const CHOICES = new Set([
  'mode',
  'profile',
  'todos',
  'titled',
  'moved',
  'revoked',
  'rewound'
]);

/** How long a new entry waits for others, in ms, so that those of one step are stored together. */
const GATHER_MS = 100;

/** The projections that every step needs. They grow with the log, so that a late step costs what an early one does. */
interface Views {
  state: TaskState;
  seen: Seen;
  rows: Rows;
}

function viewsOf(entries: readonly TaskEntry[]): Views {
  return {
    state: entries.reduce(stateAfter, FIRST_STATE),
    seen: new Seen(entries),
    rows: new Rows(entries)
  };
}

/** A task's append-only log. It is stored as it grows, from the first message on. */
export class TaskLog extends Observable {
  /** While this is set, nothing is stored. */
  muted = false;
  private all: TaskEntry[] = [];
  private current: TaskEntry[] = [];
  private views = viewsOf([]);
  private totals = NO_TOTALS;
  private stored = 0;
  /** Set while another page may be in mid-turn, which any write from here would end. */
  private holding = false;
  private gathering: ReturnType<typeof setTimeout> | undefined;
  private writing: Promise<void> = Promise.resolve();
  private readonly blobs = new Map<string, string>();

  constructor(
    readonly id: string,
    private readonly store: TaskStore,
    private readonly trans: Translation
  ) {
    super();
  }

  /** The entries that count: all but those that the user has gone back on. */
  get entries(): readonly TaskEntry[] {
    return this.current;
  }

  /** Also those that the user has gone back on, whose effects on the notebook stand. */
  get everything(): readonly TaskEntry[] {
    return this.all;
  }

  get state(): TaskState {
    return this.views.state;
  }

  get seen(): Seen {
    return this.views.seen;
  }

  get rows(): readonly Row[] {
    return this.views.rows.all;
  }

  get summary(): TaskSummary {
    return summarize(this.id, this.state, this.totals);
  }

  /** The position that the next entry will have. */
  get length(): number {
    return this.all.length;
  }

  /** Whether there has been a message. Until then nothing is stored. */
  get begun(): boolean {
    return this.all.some(({ type }) => type === 'user' || type === 'damaged');
  }

  /** Replaces what this page knows by what is stored. */
  async load(): Promise<void> {
    const entries = await this.read();
    const choices = this.all
      .slice(this.stored)
      .filter(({ type }) => CHOICES.has(type));
    this.stored = entries.length;
    // What another page has deleted stays here, and is stored again if it goes on.
    if (entries.length > 0) {
      [this.all, this.current] = [[], []];
      [this.views, this.totals] = [viewsOf([]), NO_TOTALS];
      entries.forEach(entry => this.take(entry));
      this.holding = !this.state.turnEnd;
      choices.forEach(entry => this.take({ ...entry, index: this.all.length }));
      this.notify();
    }
  }

  async isBehind(): Promise<boolean> {
    return (await this.store.read(this.id, this.stored)).length > 0;
  }

  /** Rejects with a `LogConflict` if another page has added to the log. */
  confirm(): Promise<void> {
    return this.enqueue(() => this.write(0));
  }

  /** Adds a fact at once, and stores it in the background. `saved` reports a failure. */
  add(fact: Fact): void {
    this.take({ ...fact, time: Date.now(), index: this.all.length });
    if (!this.holding) {
      this.gathering ??= setTimeout(
        () => void this.saved().catch(() => undefined),
        // What the user does between turns must outlast a reload that follows at once.
        this.state.turnEnd ? 0 : GATHER_MS
      );
    }
    this.notify();
  }

  /** Resolves once every entry so far is stored. What failed before is tried again. */
  saved(): Promise<void> {
    return this.enqueue(() => this.write(1));
  }

  async putBlob(text: string): Promise<string> {
    const hash = await this.store.putBlob(this.id, text);
    this.blobs.set(hash, text);
    return hash;
  }

  async getBlob(hash: string): Promise<string> {
    const text =
      this.blobs.get(hash) ?? (await this.store.getBlob(this.id, hash));
    this.blobs.set(hash, text);
    return text;
  }

  private async read(): Promise<TaskEntry[]> {
    const lines: string[] = [];
    for (const line of await this.store.read(this.id)) {
      lines.push(await wholeLine(line, hash => this.getBlob(hash)));
    }
    const entries = parseLog(lines, this.trans);
    if (!entries.some(({ type }) => type === 'damaged')) {
      return entries;
    }
    const listed = (await this.store.list()).find(({ id }) => id === this.id);
    const summary = standing.safeParse(listed?.summary ?? listed?.outdated);
    return withStanding(entries, summary.data);
  }

  private take(entry: TaskEntry): void {
    this.all.push(entry);
    this.totals = totalsAfter(this.totals, entry);
    if (entry.type === 'rewound') {
      this.current = this.current.filter(
        ({ index, type }) => index < entry.to || LASTING.has(type)
      );
      this.views = viewsOf(this.current);
    } else {
      const { views } = this;
      this.current.push(entry);
      views.state = stateAfter(views.state, entry);
      views.seen.add(entry);
      views.rows.add(entry);
    }
  }

  private enqueue(write: () => Promise<void>): Promise<void> {
    this.holding = false;
    clearTimeout(this.gathering);
    this.gathering = undefined;
    return (this.writing = this.writing.then(write, write));
  }

  private async write(fewestLines: number): Promise<void> {
    const position = this.stored;
    const entries = this.all.slice(position);
    if (entries.length >= fewestLines && this.begun && !this.muted) {
      const { summary } = this;
      const lines = await Promise.all(
        entries.map(entry => lineOf(entry, text => this.putBlob(text)))
      );
      await this.store.append(this.id, position, lines, summary);
      this.stored = position + lines.length;
    }
  }
}
