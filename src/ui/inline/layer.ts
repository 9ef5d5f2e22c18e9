import { Cell } from '@jupyterlab/cells';
import { NotebookPanel } from '@jupyterlab/notebook';
import { TranslationBundle } from '@jupyterlab/translation';
import { Agent } from '../../agent/agent';
import { Conversation } from '../../agent/conversation';
import { Attention } from '../../lab/live/attention';
import { Observable } from '../../base/observable';
import { Notebook } from '../../workspace/workspace';
import { reporting } from '../project/dialogs';
import { confirmInDialog } from '../undo/confirm';
import { Proposals, Proposed } from './proposals';
import { Changed } from './turn-changes';
import { Walk } from './walk';

/** An action that the agent is working on, or has yet to get to. */
export interface Work {
  cellId: string;
  /** Whether it is about a new cell below this one. */
  below: boolean;
  conversation: Conversation;
}

export interface Pending {
  item: Proposed;
  source: Proposals;
}

export function isUndecided({ item }: Pending): boolean {
  return item.stage !== 'writing' && !item.verdict;
}

/** A card, and the cell that holds it. */
type Spot = Pick<Proposed, 'key' | 'anchor'>;

interface Wanted {
  key: string;
  /** Whether the user has asked to go there. */
  focus: boolean;
}

/** All that Sidecell shows inside one notebook's tab. None of it is in the document. */
export class Layer extends Observable {
  works: readonly Work[] = [];
  /** The review of what a turn has changed, or the offer of one. */
  readonly walk: Walk;
  readonly attention: Attention;
  /** The card that comes into view as soon as it is drawn. */
  private wanted: Wanted | undefined;
  private lastShown: string | undefined;
  private readonly sources = new Map<Conversation, () => void>();

  constructor(
    readonly panel: NotebookPanel,
    readonly notebook: Notebook,
    readonly agent: Agent,
    private readonly trans: TranslationBundle
  ) {
    super();
    this.attention = new Attention(panel);
    this.walk = new Walk(notebook);
    this.walk.subscribe(() => this.notify());
    const unsubscribe = agent.subscribe(() => this.follow());
    panel.context.model.contentChanged.connect(() => this.onEdit(), panel);
    panel.disposed.connect(() => {
      unsubscribe();
      this.sources.forEach(end => end());
    });
    this.follow();
  }

  get pending(): Pending[] {
    return [...this.sources.keys()]
      .filter(({ running }) => running)
      .map(conversation => Proposals.of(conversation))
      .flatMap(source =>
        source.in(this.notebook).map(item => ({ item, source }))
      );
  }

  /** The proposals that wait for a decision. */
  get undecided(): Pending[] {
    return this.pending.filter(isUndecided);
  }

  /** The widget of a cell. Null stands for the top, which the first cell holds. */
  cell(id: string | null): Cell | undefined {
    return this.panel.content.widgets.find(
      ({ model }) => id === null || model.id === id
    );
  }

  /** Whether the user has edited a proposal's cell since, so that it cannot be approved. */
  isOutdated({ kind, anchor, before }: Proposed): boolean {
    const now = this.cell(anchor)?.model.sharedModel.source;
    return kind !== 'insert' && now !== before;
  }

  /** Decides some proposals. The reply's other calls go on only if a proposal is left among them. */
  decide(verdict: 'accept' | 'reject', chosen: readonly Pending[]): void {
    const { pending } = this;
    const alone = pending.some(
      ({ item }) => !chosen.some(it => it.item.key === item.key)
    );
    for (const source of new Set(chosen.map(it => it.source))) {
      const items = chosen
        .filter(it => it.source === source)
        .map(it => it.item);
      source[verdict](items, alone);
    }
  }

  /** Decides the proposal or the change that the user is at. If they are at none, it takes them to one. */
  decideHere(verdict: 'accept' | 'reject'): void {
    const { undecided, walk } = this;
    const proposal = undecided.find(({ item }) => this.isAt(item));
    const { current } = walk;
    if (proposal && (verdict === 'reject' || !this.isOutdated(proposal.item))) {
      this.decide(verdict, [proposal]);
    } else if (undecided.length > 0) {
      this.showNext();
    } else if (current && this.isAt({ ...current, key: current.cellId })) {
      this.judge(verdict, current);
    } else {
      this.walkOn(0);
    }
  }

  /** Takes the user to the next proposal that waits for them. */
  showNext(): void {
    const items = this.undecided.map(({ item }) => item);
    const at = items.findIndex(({ key }) => key === this.lastShown);
    const next = items[(at + 1) % items.length];
    if (next) {
      this.lastShown = next.key;
      this.show(next);
    }
  }

  /** Brings a card into view, which may be far below the top of its cell, unless the user is at work. */
  async reveal(key: string, cellId: string): Promise<void> {
    if ((await this.attention.show(cellId)) && !this.wanted?.focus) {
      this.want({ key, focus: false });
    }
  }

  /** Whether this card is to come into view. It is so only once. */
  claim(key: string): Wanted | undefined {
    const claimed = this.wanted?.key === key ? this.wanted : undefined;
    this.wanted = claimed ? undefined : this.wanted;
    return claimed;
  }

  /** Goes on by some changes in the review. */
  walkOn(by: number): void {
    this.walk.go(by);
    const { current } = this.walk;
    if (current) {
      this.show({ key: current.cellId, anchor: current.anchor });
    }
  }

  /** Keeps or reverts a change of the review, and goes on to the next. */
  judge(verdict: 'accept' | 'reject', change: Changed): void {
    const { trans, walk } = this;
    void reporting(trans.__('The cell could not be reverted'), async () => {
      if (verdict === 'accept') {
        walk.keep(change);
      } else {
        await walk.revert(change, confirmInDialog(trans));
      }
      this.walkOn(0);
    });
  }

  /** Marks a cell as being worked on until `turn` settles. */
  async during<T>(work: Work, turn: Promise<T>): Promise<T> {
    this.works = [...this.works, work];
    this.notify();
    try {
      return await turn;
    } finally {
      this.works = this.works.filter(it => it !== work);
      this.notify();
    }
  }

  /** Scrolls to a card and gives it the focus, at the user's request. */
  private show({ key, anchor }: Spot): void {
    const { content } = this.panel;
    const cell = this.cell(anchor);
    if (cell) {
      content.deselectAll();
      content.activeCellIndex = content.widgets.indexOf(cell);
      // A later scroll cancels this one by rejecting it.
      content.scrollToItem(content.activeCellIndex).then(
        () => this.want({ key, focus: true }),
        () => undefined
      );
    }
  }

  private want(wanted: Wanted): void {
    this.wanted = wanted;
    this.notify();
  }

  private isAt({ key, anchor }: Spot): boolean {
    const card = document.activeElement?.closest<HTMLElement>('[data-card]');
    return card
      ? card.dataset.card === key
      : this.cell(anchor) === this.panel.content.activeCell;
  }

  private onEdit(): void {
    for (const conversation of this.sources.keys()) {
      Proposals.of(conversation).compareWith(this.notebook);
    }
    this.notify();
  }

  private follow(): void {
    for (const conversation of this.agent.conversations) {
      if (!this.sources.has(conversation)) {
        const end = Proposals.of(conversation).subscribe(() => this.notify());
        this.sources.set(conversation, end);
      }
      this.walk.follow(conversation);
    }
    this.notify();
  }
}
