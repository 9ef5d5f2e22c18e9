import { Conversation } from '../../agent/conversation';
import { CallStep } from '../../undo/timeline';
import { Confirm } from '../../undo/undo';
import { Observable } from '../../base/observable';
import { Notebook } from '../../workspace/workspace';
import { Changed, netChanges } from './turn-changes';

interface Review {
  conversation: Conversation;
  turn: number | undefined;
  /** The cells that have been kept or reverted. */
  settled: Set<string>;
  /** The place among the unsettled changes. Absent while the review is only offered. */
  at?: number;
}

/** Takes the user through what a turn has changed in one notebook, cell by cell. */
export class Walk extends Observable {
  private review: Review | undefined;
  /** When each running turn began, in ms since 1970. */
  private readonly began = new WeakMap<Conversation, number>();

  constructor(private readonly notebook: Notebook) {
    super();
  }

  get conversation(): Conversation | undefined {
    return this.review?.conversation;
  }

  /** How many files the turn has written, which only the review of the task shows. */
  get files(): number {
    const steps = this.conversation?.undo.timeline.lastTurn ?? [];
    const changes = steps.flatMap(step => step.changes);
    return new Set(changes.flatMap(it => ('path' in it ? it.path : []))).size;
  }

  /** The changes that are neither kept nor reverted yet. */
  get left(): Changed[] {
    const { review } = this;
    const steps = review?.conversation.undo.timeline.lastTurn ?? [];
    // Once the turn has been undone, the last one is another.
    return review && steps[0]?.turn === review.turn
      ? this.changesOf(review.conversation, steps).filter(
          ({ cellId }) => !review.settled.has(cellId)
        )
      : [];
  }

  /** The change that the user is at. */
  get current(): Changed | undefined {
    const at = this.review?.at;
    return at === undefined
      ? undefined
      : this.left.at(at % (this.left.length || 1));
  }

  /** Offers a review when a turn ends that changed cells without asking. The next turn takes it away. */
  follow(conversation: Conversation): void {
    const began = this.began.get(conversation);
    if (conversation.running && began === undefined) {
      this.began.set(conversation, Date.now());
    } else if (!conversation.running && began !== undefined) {
      this.began.delete(conversation);
      if (changedUnasked(conversation, began)) {
        this.offer(conversation);
      }
    }
    if (
      conversation === this.review?.conversation &&
      conversation.root.log.state.turnEnd === undefined
    ) {
      this.end();
    }
  }

  /** Offers the conversation's last turn, if that has changed this notebook. */
  offer(conversation: Conversation): void {
    const steps = conversation.undo.timeline.lastTurn;
    if (this.changesOf(conversation, steps).length > 0) {
      this.review = { conversation, turn: steps[0]?.turn, settled: new Set() };
      this.notify();
    }
  }

  /** Goes to the first change, or on by some. */
  go(by = 0): void {
    if (this.review) {
      this.review.at = (this.review.at ?? 0) + by;
      this.notify();
    }
  }

  keep({ cellId }: Changed): void {
    const at = this.left.findIndex(change => change.cellId === cellId);
    this.settle(cellId, at);
  }

  /** Undoes what the turn did to one cell. Its variables stay. */
  async revert({ cellId }: Changed, confirm: Confirm): Promise<void> {
    const { review } = this;
    const at = this.left.findIndex(change => change.cellId === cellId);
    const cell = {
      id: cellId,
      notebook: review && this.pathFor(review.conversation)
    };
    const result = await review?.conversation.undo.cell(cell, confirm);
    if (result?.status === 'done') {
      this.settle(cellId, at);
    }
  }

  end(): void {
    this.review = undefined;
    this.notify();
  }

  private settle(cellId: string, at: number): void {
    if (this.review) {
      this.review.settled.add(cellId);
      this.review.at = at;
      this.notify();
    }
  }

  private changesOf(
    conversation: Conversation,
    steps: readonly CallStep[]
  ): Changed[] {
    const changes = steps.flatMap(step => step.changes);
    return netChanges(
      changes,
      this.pathFor(conversation),
      this.notebook.cells()
    );
  }

  /** How a conversation's log names this notebook. */
  private pathFor({ root }: Conversation): string | undefined {
    const { path } = this.notebook;
    return path === root.workspace.path ? undefined : path;
  }
}

function changedUnasked({ root }: Conversation, since: number): boolean {
  return root.tree.some(({ log }) => {
    let asked: string | undefined;
    return log.entries.some(entry => {
      asked =
        entry.type === 'asked'
          ? entry.callId
          : entry.type === 'reply'
            ? undefined
            : asked;
      return (
        entry.type === 'tool-started' &&
        entry.time >= since &&
        entry.changes.length > 0 &&
        entry.callId !== asked
      );
    });
  });
}
