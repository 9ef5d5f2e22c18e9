import React, { ReactNode, useLayoutEffect, useRef } from 'react';
import { Icon } from '../controls/buttons';
import { logoIcon } from '../icons';
import { useInline } from './context';
import { Frame, FrameProps } from './frame';

/** A frame that takes the focus, and comes into view, when the user has asked to go to it. */
export function Card(props: FrameProps & { id: string }): JSX.Element {
  const { layer } = useInline();
  const node = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (node.current && layer.claimFocus(props.id)) {
      node.current.focus({ preventScroll: true });
      node.current.scrollIntoView({ block: 'nearest' });
    }
  });
  return <Frame ref={node} {...props} />;
}

interface BarProps {
  label: string;
  text: string;
  children: ReactNode;
}

/** Floats over the notebook, since the cells that it is about may be far out of view. */
export function Bar({ label, text, children }: BarProps): JSX.Element {
  return (
    <div className="jp-sidecell-inline-bar" role="group" aria-label={label}>
      <Icon icon={logoIcon} />
      <span>{text}</span>
      {children}
    </div>
  );
}
