import { classes } from '@jupyterlab/ui-components';
import React, { forwardRef, ReactNode } from 'react';
import { CellChange } from '../../notebook/change';
import { Icon } from '../controls/buttons';
import { HOME } from '../focus';
import { logoIcon } from '../icons';

export interface FrameProps {
  /** The key by which the layer knows it. */
  id?: string;
  title: string;
  /** Colours the edge. */
  kind?: CellChange['kind'];
  busy?: boolean;
  actions?: ReactNode;
  children?: ReactNode;
}

/** The look of all that Sidecell shows in a cell. */
export const Frame = forwardRef<HTMLDivElement, FrameProps>(function Frame(
  { id, title, kind, busy, actions, children },
  ref
) {
  return (
    <div
      ref={ref}
      role="group"
      aria-label={title}
      tabIndex={-1}
      data-card={id}
      className={classes('jp-sidecell-inline-card', kind && `jp-mod-${kind}`)}
      {...HOME}
    >
      <div className="jp-sidecell-inline-head">
        {busy ? (
          <span className="jp-sidecell-spinner" />
        ) : (
          <Icon icon={logoIcon} />
        )}
        <span className="jp-sidecell-inline-title">{title}</span>
        {actions && <div className="jp-sidecell-actions">{actions}</div>}
      </div>
      {children}
    </div>
  );
});
