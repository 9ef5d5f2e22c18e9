import { Approval } from '../../agent/activity';
import { Conversation } from '../../agent/conversation';
import { Task } from '../../agent/task';
import { ToolCall } from '../../task/message';
import { Observable } from '../../base/observable';
import { withOverrides } from '../../base/overrides';
import { Cell } from '../../notebook/cell';
import { Notebook } from '../../workspace/workspace';
import {
  PreparedSketch,
  Sketch,
  sketchesOfCall,
  sketchesOfView
} from './sketch';

/** A change that is on show in a notebook, and not part of it. */
export interface Proposed extends Sketch {
  key: string;
  callId: string;
  /** `asking` is the open question, and `next` a later call of the same reply. */
  stage: 'writing' | 'asking' | 'next';
  /** The new source, as the user has amended it. */
  text: string;
  verdict?: Choice['verdict'];
  caution?: string;
}

/** What the user has made of a change. It counts only for the change that they `saw`. */
interface Choice {
  saw: Proposed;
  text: string;
  verdict?: 'accept' | 'reject';
  /** Whether other changes were still on show when this one was rejected. */
  alone?: boolean;
}

/**
 * A conversation's pending changes to cells. The agent asks about one call at a time, and the user
 * sees all calls of a reply, so a choice may wait here until its question comes.
 */
export class Proposals extends Observable {
  private static readonly known = new WeakMap<Conversation, Proposals>();
  private readonly choices = new Map<string, Choice>();
  /** The latest reply about which the user has been asked. */
  private askedReply: unknown;
  private settled: Approval | undefined;

  static of(conversation: Conversation): Proposals {
    const proposals = this.known.get(conversation) ?? new this(conversation);
    this.known.set(conversation, proposals);
    return proposals;
  }

  private constructor(private readonly conversation: Conversation) {
    super();
    conversation.subscribe(() => this.follow());
    this.follow();
  }

  /** Those in one notebook, without the rejected ones. */
  in(notebook: Notebook): Proposed[] {
    const { question, task } = this;
    const own = task.workspace.path;
    const asking = (question ? this.asking(question) : []).filter(
      item => (item.notebook ?? own) === notebook.path
    );
    const all = [
      ...asking,
      ...(own === notebook.path ? this.later(notebook) : [])
    ];
    // A second change to a cell builds on the first, so it shows only when its turn comes.
    return all.filter(
      (item, index) =>
        item.verdict !== 'reject' &&
        (item.kind === 'insert' ||
          index ===
            all.findIndex(
              other => other.kind !== 'insert' && other.anchor === item.anchor
            ))
    );
  }

  /** Tells the open question whether its cells are still as it found them. */
  compareWith(notebook: Notebook): void {
    const { path } = notebook;
    this.question?.amendment.compareWith(
      notebook.cells(),
      path === this.task.workspace.path ? undefined : path
    );
  }

  amend(item: Proposed, text: string): void {
    this.choose(item, { text });
    this.settle();
  }

  /** An edit of which nothing is left counts as rejected. */
  accept(items: readonly Proposed[], alone: boolean): void {
    for (const item of items) {
      const text = this.choices.get(item.key)?.text ?? item.text;
      const undone = text !== item.after && text === item.before;
      this.choose(item, { verdict: undone ? 'reject' : 'accept', alone });
    }
    this.settle();
  }

  /** With `alone`, the reply's other calls go on. */
  reject(items: readonly Proposed[], alone: boolean): void {
    items.forEach(item => this.choose(item, { verdict: 'reject', alone }));
    this.settle();
  }

  /** Rejects the open question with an instruction for the next attempt. */
  refine(instruction: string): void {
    this.question?.answer({ choice: 'reject', reason: instruction });
  }

  stop(): void {
    void this.conversation.stop();
  }

  private get task(): Task {
    return this.conversation.root.active;
  }

  private get question(): Approval | undefined {
    const { question } = this.task.activity;
    return question?.kind === 'approval' ? question : undefined;
  }

  private get reply(): unknown {
    return this.task.log.entries.findLast(({ type }) => type === 'reply');
  }

  private follow(): void {
    const { question } = this;
    if (question && question !== this.settled) {
      this.settled = question;
      if (this.askedReply !== this.reply) {
        this.askedReply = this.reply;
        this.choices.clear();
      }
      this.settle();
    }
  }

  /** A call may turn out to do something else than its sketch, or to need a warning. Then it is asked about. */
  private choiceOn({
    key,
    before,
    after,
    runs,
    caution
  }: Proposed): Choice | undefined {
    const choice = this.choices.get(key);
    if (!choice || choice.verdict === 'reject') {
      return choice;
    }
    const { saw } = choice;
    if (saw.before !== before || saw.after !== after || saw.runs !== runs) {
      this.choices.delete(key);
    } else if (saw.caution !== caution) {
      choice.verdict = undefined;
    }
    return this.choices.get(key);
  }

  private choose(item: Proposed, choice: Partial<Choice>): void {
    const earlier = this.choices.get(item.key) ?? { text: item.text };
    this.choices.set(item.key, { ...earlier, ...choice, saw: item });
    if (item.stage === 'next') {
      this.task.activity.held.add(item.callId);
    }
  }

  /** Passes the choices on to the open question, and answers it once all its cells are decided. */
  private settle(): void {
    const { question } = this;
    const choices = (question ? this.asking(question) : []).map(item => {
      const { cellId } = item;
      const choice = this.choiceOn(item);
      if (choice?.verdict === 'reject') {
        question?.amendment.drop(cellId);
      } else if (choice) {
        question?.amendment.rewrite(cellId, choice.text);
      }
      return choice;
    });
    if (choices.length > 0 && choices.every(choice => choice?.verdict)) {
      question?.answer(
        choices.some(choice => choice?.verdict === 'accept')
          ? { choice: 'approve' }
          : {
              choice: 'reject',
              reason: '',
              alone: choices.every(choice => choice?.alone)
            }
      );
    }
    this.notify();
  }

  private asking({
    amendment,
    caution
  }: Approval): (Proposed & PreparedSketch)[] {
    const { proposed } = amendment;
    return sketchesOfView(proposed).map(sketch => ({
      ...sketch,
      ...this.item(sketch, proposed.callId, 'asking'),
      caution
    }));
  }

  private later(notebook: Notebook): Proposed[] {
    const { phase, approved, held } = this.task.activity;
    const writing = phase.name === 'requesting';
    const calls = writing ? phase.draft.calls : this.waitingCalls();
    const stage =
      !writing && this.askedReply === this.reply ? 'next' : 'writing';
    // Each preview looks at all cells several times, and each look works out what is private.
    let cells: Cell[] | undefined;
    const still = withOverrides(notebook, {
      cells: () => (cells ??= notebook.cells())
    });
    return calls.flatMap(call =>
      sketchesOfCall(call, still).map((sketch): Proposed => {
        const item = this.item(sketch, call.id, stage);
        const isApproved = approved.has(call) && !held.has(call.id);
        return isApproved ? { ...item, verdict: 'accept' } : item;
      })
    );
  }

  private waitingCalls(): ToolCall[] {
    const asked = this.question?.amendment.proposed.callId;
    const { activity, log } = this.task;
    return activity.phase.name === 'calling'
      ? log.state.openCalls
          .filter(({ call, stage }) => stage !== 'started' && call.id !== asked)
          .map(({ call }) => call)
      : [];
  }

  private item(
    sketch: Sketch,
    callId: string,
    stage: Proposed['stage']
  ): Proposed {
    const key =
      sketch.kind === 'delete' ? `${callId} ${sketch.anchor}` : callId;
    const choice = stage === 'writing' ? undefined : this.choices.get(key);
    return {
      ...sketch,
      key,
      callId,
      stage,
      text: choice?.text ?? sketch.after,
      verdict: choice?.verdict
    };
  }
}
