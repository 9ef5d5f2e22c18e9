import React, { memo, useMemo, useState } from 'react';
import { LinkButton } from '../controls/buttons';
import { useTrans } from '../translation';
import { diffRows } from './diff-rows';
import { useHighlighted } from './highlight';
import { Lines } from './lines';

interface Props {
  before: string;
  after: string;
  language: string;
}

const TAGS = { added: 'ins', removed: 'del', same: 'div' } as const;

export const Diff = memo(function Diff({ before, after, language }: Props) {
  const trans = useTrans();
  const [whole, setWhole] = useState(false);
  const old = useHighlighted(before, language);
  const next = useHighlighted(after, language);
  const rows = useMemo(
    () => diffRows(before, after, whole ? Infinity : undefined),
    [before, after, whole]
  );
  return (
    <div className="jp-sidecell-diff">
      <Lines>
        {rows.map((row, index) => {
          if (row.kind === 'gap') {
            return (
              <LinkButton
                key={index}
                aria-expanded={false}
                onClick={() => setWhole(true)}
              >
                {trans._n('%1 unchanged line', '%1 unchanged lines', row.count)}
              </LinkButton>
            );
          }
          const Tag = TAGS[row.kind];
          const lines = row.kind === 'removed' ? old : next;
          return <Tag key={index} {...lines[row.line]} />;
        })}
      </Lines>
    </div>
  );
});
