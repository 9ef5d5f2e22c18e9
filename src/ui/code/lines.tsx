import React, { ReactNode, useState } from 'react';
import { LinkButton } from '../controls/buttons';
import { useTrans } from '../translation';

const SHOWN_AT_FIRST = 80;

/** A box of code lines. They wrap, so that nothing can hide beyond the edge of a narrow panel. */
export function Lines({ children }: { children: ReactNode[] }): JSX.Element {
  const trans = useTrans();
  const [whole, setWhole] = useState(false);
  const hidden = whole ? 0 : children.length - SHOWN_AT_FIRST;
  return (
    <div className="jp-sidecell-lines" dir="ltr">
      {hidden > 0 ? children.slice(0, SHOWN_AT_FIRST) : children}
      {hidden > 0 && (
        <LinkButton aria-expanded={false} onClick={() => setWhole(true)}>
          {trans._n('Show %1 more line', 'Show %1 more lines', hidden)}
        </LinkButton>
      )}
    </div>
  );
}
