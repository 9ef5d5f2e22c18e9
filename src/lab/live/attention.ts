import { NotebookPanel } from '@jupyterlab/notebook';

/** How long after their last key, click or scroll the user still counts as at work. */
const PAUSE = 3000;
/** Fewer pixels of a cell than this show nothing of it. */
const SLIVER = 20;

/** Knows whether the user is at work in a notebook, and stays out of their way. */
export class Attention {
  private lastGesture = -Infinity;
  private handedOver = -Infinity;

  constructor(private readonly panel: NotebookPanel) {
    for (const type of ['keydown', 'pointerdown', 'touchmove', 'wheel']) {
      panel.node.addEventListener(
        type,
        () => (this.lastGesture = performance.now()),
        { capture: true, passive: true }
      );
    }
  }

  /** The user has asked for work in this notebook, and now waits for it until their next gesture. */
  handOver(): void {
    this.handedOver = performance.now();
  }

  /** Scrolls a cell into view, unless the user is typing or scrolling in this notebook. False if it did not. */
  async show(cellId: string): Promise<boolean> {
    const { content, isVisible } = this.panel;
    const index = content.widgets.findIndex(cell => cell.model.id === cellId);
    const waits = this.handedOver > this.lastGesture;
    if (index < 0 || !isVisible || (!waits && (this.engaged || this.editing))) {
      return false;
    }
    // A later scroll cancels this one by rejecting it.
    return content.scrollToItem(index).then(
      () => true,
      () => false
    );
  }

  /** A notebook scrolls past its end, so taking its last cells away can leave nothing in view. */
  keepCellsInView(): void {
    requestAnimationFrame(() => {
      const { content, isDisposed } = this.panel;
      const last = isDisposed ? undefined : content.widgets.at(-1);
      const box = last?.node.getBoundingClientRect();
      if (
        box?.height &&
        box.bottom < content.node.getBoundingClientRect().top + SLIVER
      ) {
        content
          .scrollToItem(content.widgets.length - 1, 'end')
          .catch(() => undefined);
      }
    });
  }

  /** An `input()` prompt is about to take the focus. Someone who was typing gets it back. */
  keepTyping(): void {
    const focused = document.activeElement;
    if (focused instanceof HTMLElement && this.isTyping(focused)) {
      queueMicrotask(() => focused.focus({ preventScroll: true }));
    }
  }

  private isTyping(element: HTMLElement): boolean {
    if (this.panel.node.contains(element)) {
      return this.editing && this.engaged;
    }
    // An empty box is the chat's, where the user waits for the agent. A terminal's is always empty.
    return element.matches('textarea, input')
      ? element.matches('.xterm *') ||
          (element as HTMLInputElement).value !== ''
      : element.isContentEditable;
  }

  private get engaged(): boolean {
    return performance.now() - this.lastGesture < PAUSE;
  }

  private get editing(): boolean {
    return this.panel.content.activeCell?.editor?.hasFocus() ?? false;
  }
}
