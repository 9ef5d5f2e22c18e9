import React, { ReactNode, useLayoutEffect, useRef } from 'react';
import { Icon } from '../controls/buttons';
import { logoIcon } from '../icons';
import { useInline } from './context';
import { Frame, FrameProps } from './frame';

const SETTLE_MS = 1000;

/** A frame that comes into view when its layer says so, and takes the focus if the user has asked to go to it. */
export function Card(props: FrameProps & { id: string }): JSX.Element {
  const { layer } = useInline();
  const node = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const card = node.current;
    const wanted = card && layer.claim(props.id);
    if (wanted) {
      bringIntoView(card, wanted.focus);
    }
  });
  return <Frame ref={node} {...props} />;
}

function bringIntoView(card: HTMLElement, focus: boolean): void {
  if (focus) {
    card.focus({ preventScroll: true });
  }
  // An observer reports once at the start, and again when the card's editor has loaded.
  const observer = new ResizeObserver(() =>
    card.scrollIntoView({ block: 'nearest' })
  );
  observer.observe(card);
  setTimeout(() => observer.disconnect(), SETTLE_MS);
}

interface BarProps {
  label: string;
  text: string;
  children: ReactNode;
}

/** Stands below the notebook, since the cells that it is about may be far out of view. */
export function Bar({ label, text, children }: BarProps): JSX.Element {
  return (
    <div className="jp-sidecell-inline-bar" role="group" aria-label={label}>
      <Icon icon={logoIcon} />
      <span>{text}</span>
      {children}
    </div>
  );
}
