import { caretRightIcon, classes } from '@jupyterlab/ui-components';
import React, { ReactNode, useState } from 'react';
import { Icon } from './buttons';

interface Props {
  summary: ReactNode;
  className?: string;
  children: ReactNode;
}

/** Starts folded, and renders its content only while it is open. */
export function Fold({ summary, className, children }: Props): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <div className={classes('jp-sidecell-fold', className)}>
      <button aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon icon={caretRightIcon} />
        {summary}
      </button>
      {open && <div className="jp-sidecell-fold-content">{children}</div>}
    </div>
  );
}
