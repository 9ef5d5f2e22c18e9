import { Effect } from '../task/entry';
import { ToolCall } from '../task/message';
import { Progress, SlowChoice } from '../tools/tool';
import { untilAborted } from '../base/abort';
import { Observable } from '../base/observable';
import { Amendment } from './calls/amendment';

/** A reply as it streams in. The calls' arguments may be unfinished JSON. */
export interface PartialReply {
  text: string;
  reasoning: string;
  calls: ToolCall[];
}

export interface Retry {
  /** When the request is sent again, in ms since 1970. */
  at: number;
  attempt: number;
  cause: string;
}

export type Phase =
  | { name: 'idle' | 'preparing' }
  | { name: 'condensing'; retry?: Retry }
  | {
      name: 'requesting';
      draft: PartialReply;
      since: number;
      retry?: Retry;
      /** The share of the prompt that the model has read, while it reports that. */
      read?: number;
    }
  | ({ name: 'calling'; callId: string } & Progress);

export type Decision =
  | { choice: 'approve' | 'approve-all' | 'allow-for-task' }
  | {
      choice: 'reject';
      reason: string;
      /** Whether the reply's other calls go on. They are skipped otherwise. */
      alone?: boolean;
    };

/** What the running call needs from the user. */
export type Question =
  | {
      kind: 'approval';
      /** Those of the call's effects that are not yet approved. */
      effects: Effect[];
      /** Why this call is always asked about. "Allow for this task" does not apply to it. */
      caution?: string;
      /** What would run, where private cells are part of it. It is never stored. */
      realCode?: string;
      /** The later calls of the reply that `approve-all` covers. */
      later?: readonly ToolCall[];
      /** Shared by all views of the question, so that any approval applies what they all show. */
      amendment: Amendment;
      answer(decision: Decision): void;
    }
  | {
      kind: 'followup';
      text: string;
      suggestions: string[];
      answer(text: string): void;
    }
  | { kind: 'slow'; answer(choice: SlowChoice): void };

export type Approval = Extract<Question, { kind: 'approval' }>;

/** What a task is doing at this moment. None of it is stored. */
export class Activity extends Observable {
  phase: Phase = { name: 'idle' };
  question: Question | undefined;
  /** Ids of waiting calls on which the user has begun to decide. They are asked about, whatever is allowed. */
  readonly held = new Set<string>();
  /** Calls that the user approved together with an earlier one. Not by id, which a later reply may use again. */
  readonly approved = new WeakSet<ToolCall>();

  /** What the running call has reported so far. */
  get progress(): Progress {
    return this.phase.name === 'calling' ? this.phase : {};
  }

  enter(phase: Phase): void {
    this.phase = phase;
    this.notify();
  }

  /** Shows a question until it is answered or `signal` aborts. */
  async ask<Answer>(
    pose: (answer: (value: Answer) => void) => Question,
    signal: AbortSignal
  ): Promise<Answer> {
    const answered = new Promise<Answer>(resolve => {
      this.question = pose(value => {
        this.question = undefined;
        resolve(value);
      });
    });
    this.notify();
    try {
      return await untilAborted(answered, signal);
    } finally {
      this.question = undefined;
      this.notify();
    }
  }
}
