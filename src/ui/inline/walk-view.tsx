import {
  caretDownEmptyThinIcon,
  caretUpEmptyThinIcon,
  closeIcon
} from '@jupyterlab/ui-components';
import React from 'react';
import { Translation } from '../../base/translation';
import { ActionButton, IconButton } from '../controls/buttons';
import { ReviewButton } from '../review/button';
import { useTrans } from '../translation';
import { Bar, Card } from './card';
import { useInline } from './context';
import { Slot } from './slot';
import { Source } from './source';
import { Changed } from './turn-changes';

/** The offer to review a turn's changes, and then the review. */
export function WalkView(): JSX.Element | null {
  const { layer } = useInline();
  const trans = useTrans();
  const { walk } = layer;
  const { left, current } = walk;
  const count = left.length;
  if (count === 0) {
    return null;
  }
  const label = trans.__('Review changes');
  if (!current) {
    return <Offer label={label} count={count} />;
  }
  return (
    <>
      <ChangedCell key={current.cellId} change={current} />
      <Bar
        label={label}
        text={trans._n('%1 change left', '%1 changes left', count)}
      >
        <IconButton
          icon={caretUpEmptyThinIcon}
          label={trans.__('Previous change')}
          onClick={() => layer.walkOn(-1)}
        />
        <IconButton
          icon={caretDownEmptyThinIcon}
          label={trans.__('Next change')}
          onClick={() => layer.walkOn(1)}
        />
        <ActionButton onClick={() => walk.end()}>
          {trans.__('Keep all')}
        </ActionButton>
      </Bar>
    </>
  );
}

function Offer(props: { label: string; count: number }): JSX.Element {
  const { label, count } = props;
  const { layer, commands } = useInline();
  const trans = useTrans();
  const { walk } = layer;
  const { conversation, files } = walk;
  const texts = [
    trans._n('%1 cell changed', '%1 cells changed', count),
    files > 0 && trans._n('%1 file changed', '%1 files changed', files)
  ];
  return (
    <Bar label={label} text={texts.filter(Boolean).join(' · ')}>
      {conversation && (
        <ReviewButton primary commands={commands} conversation={conversation} />
      )}
      <ActionButton
        title={trans.__('Keep or revert each cell that the last turn changed')}
        onClick={() => layer.walkOn(0)}
      >
        {trans.__('Go through the cells')}
      </ActionButton>
      <IconButton
        icon={closeIcon}
        label={trans.__('Dismiss')}
        onClick={() => walk.end()}
      />
    </Bar>
  );
}

function ChangedCell({ change }: { change: Changed }): JSX.Element {
  const { layer } = useInline();
  const trans = useTrans();
  const { kind, cellId, anchor, cellType, before, after } = change;
  const title = titleOf(kind, trans);
  const actions = (
    <>
      <ActionButton primary onClick={() => layer.judge('accept', change)}>
        {trans.__('Keep')}
      </ActionButton>
      <ActionButton
        title={trans.__(
          'Put this cell back as it was. Variables stay as they are.'
        )}
        onClick={() => layer.judge('reject', change)}
      >
        {trans.__('Revert')}
      </ActionButton>
    </>
  );
  const gap = anchor === null ? 'top' : 'end';
  return (
    <Slot cellId={anchor} place={kind === 'delete' ? gap : 'input'}>
      <Card id={cellId} kind={kind} title={title} actions={actions}>
        {kind === 'edit' && (
          <Source
            text={after}
            original={before}
            label={trans.__('Source')}
            cellType={cellType}
          />
        )}
        {kind === 'delete' && (
          <Source
            text={before}
            label={trans.__('Source')}
            cellType={cellType}
          />
        )}
      </Card>
    </Slot>
  );
}

function titleOf(kind: Changed['kind'], trans: Translation): string {
  return {
    insert: trans.__('Added cell'),
    edit: trans.__('Edited cell'),
    move: trans.__('Moved cell'),
    delete: trans.__('Deleted cell')
  }[kind];
}
