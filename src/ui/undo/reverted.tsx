import { redoIcon, undoIcon } from '@jupyterlab/ui-components';
import React, { memo } from 'react';
import { EntryOf } from '../../task/entry';
import { Translation } from '../../base/translation';
import { Icon } from '../controls/buttons';
import { useTrans } from '../translation';
import { listOf } from './limit-words';
import { Limits } from './limits';

/** What an undo or a redo really did. */
export const Reverted = memo(function Reverted(props: {
  entry: EntryOf<'reverted'>;
}) {
  const { redo, report } = props.entry;
  const trans = useTrans();
  const { cells, files, variables, kept, limits } = report;
  const title = redo ? trans.__('Redone') : trans.__('Undone');
  const restored = things(cells, [...files, ...variables], trans);
  const left = things(kept.cells, kept.names, trans);
  return (
    <div className="jp-sidecell-reverted" role="group" aria-label={title}>
      <Icon icon={redo ? redoIcon : undoIcon} />
      <div role="status">
        <p>
          <strong>{title}</strong>
          {restored && `: ${restored}`}
        </p>
        {left && (
          <p>
            {trans.__(
              "Your version was kept, with any of the agent's changes in it: %1",
              left
            )}
          </p>
        )}
        {limits.length > 0 && (
          <>
            <p>{trans.__('Not restored:')}</p>
            <Limits limits={limits} />
          </>
        )}
      </div>
    </div>
  );
});

function things(cells: number, names: string[], trans: Translation): string {
  const counted = cells > 0 ? [trans._n('%1 cell', '%1 cells', cells)] : [];
  return listOf([...counted, ...names], trans);
}
