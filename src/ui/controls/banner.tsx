import React, { ReactNode } from 'react';

interface Props {
  kind: 'info' | 'warning' | 'error';
  text: string;
  /** The banner's buttons. */
  children?: ReactNode;
}

export function Banner({ kind, text, children }: Props): JSX.Element {
  return (
    <div className={`jp-sidecell-banner jp-mod-${kind}`}>
      <p>{text}</p>
      {children && <div className="jp-sidecell-actions">{children}</div>}
    </div>
  );
}
