import { classes } from '@jupyterlab/ui-components';
import React from 'react';
import { DataDiff } from '../../notebook/kernel-undo';
import { useTrans } from '../translation';
import { lineText } from '../../task/data-words';

/** What a call did to the data. It stays in view while the card is folded. */
export function DataChanges({ diff }: { diff: DataDiff }): JSX.Element {
  const trans = useTrans();
  return (
    <ul className="jp-sidecell-data" aria-label={trans.__('Data changes')}>
      {diff.data.map((line, index) => (
        <li key={index} className={classes({ 'jp-mod-warning': line.warning })}>
          {line.warning && <strong>{trans.__('Warning:')} </strong>}
          <code>{line.name}</code>: {lineText(line, trans)}
        </li>
      ))}
      {diff.more > 0 && (
        <li>
          {trans._n(
            '%1 more variable changed',
            '%1 more variables changed',
            diff.more
          )}
        </li>
      )}
    </ul>
  );
}
