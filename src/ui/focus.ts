/** Marks the control that gets the focus by default in its view. */
export const HOME = { 'data-sidecell-home': '' };

const HOMES = '[data-sidecell-home], h2[tabindex="-1"]';
const UNUSABLE = ':disabled, [hidden] *';

export function focusHome(panel: HTMLElement): void {
  const homes = panel.querySelectorAll<HTMLElement>(HOMES);
  const home = [...homes].findLast(element => !element.matches(UNUSABLE));
  (home ?? panel).focus({ preventScroll: true });
}

/**
 * Moves the focus to the default control when the focused one disappears, as Approve does
 * once pressed. Focus outside the panel is never touched. Returns a function that stops
 * this.
 */
export function keepFocus(panel: HTMLElement): () => void {
  let held: Element | undefined;
  const isGone = (element: Element): boolean =>
    !element.isConnected || element.matches(UNUSABLE);
  panel.addEventListener('focusin', ({ target }) => (held = target as Element));
  panel.addEventListener('focusout', ({ target }) =>
    // A browser may report a removal just before it happens.
    queueMicrotask(() => {
      if (held === target && !isGone(held)) {
        held = undefined;
      }
    })
  );
  const observer = new MutationObserver(() => {
    if (!held || (held !== panel && !isGone(held))) {
      return;
    }
    const { activeElement } = document;
    const unclaimed = activeElement === document.body || activeElement === held;
    if (unclaimed) {
      focusHome(panel);
    } else {
      held = undefined;
    }
  });
  observer.observe(panel, {
    subtree: true,
    childList: true,
    attributeFilter: ['hidden', 'disabled']
  });
  return () => observer.disconnect();
}
