import React, { useEffect, useState } from 'react';
import { Translation } from '../../base/translation';
import { ActionButton } from '../controls/buttons';
import { TextForm } from '../controls/text-box';
import { useEditing } from '../controls/use-editing';
import { outdatedWords } from '../labels';
import { useTrans } from '../translation';
import { Card } from './card';
import { useInline } from './context';
import { Pending } from './layer';
import { Proposed } from './proposals';
import { Slot } from './slot';
import { Source } from './source';

/** A proposed change at its cell. It never takes the focus by itself. */
export function Proposal({ item, source }: Pending): JSX.Element {
  const { layer } = useInline();
  const { key, kind, anchor, stage } = item;
  const cellId = layer.cell(anchor)?.model.id;
  useEffect(() => {
    if (cellId && stage === 'asking') {
      void layer.reveal(key, cellId);
    }
  }, [cellId, key, layer, stage]);
  const beside = anchor === null ? 'top' : 'end';
  return (
    <Slot
      cellId={anchor}
      place={kind === 'insert' ? beside : 'input'}
      mark={kind === 'delete' ? 'jp-sidecell-struck' : undefined}
    >
      {stage === 'writing' ? (
        <Writing item={item} source={source} />
      ) : (
        <Decidable item={item} source={source} />
      )}
    </Slot>
  );
}

/** Half a replacement is not compared: it would seem to delete the rest. */
function Writing({ item, source }: Pending): JSX.Element {
  const trans = useTrans();
  const stop = (
    <ActionButton onClick={() => source.stop()}>
      {trans.__('Stop')}
    </ActionButton>
  );
  return (
    <Card
      busy
      id={item.key}
      kind={item.kind}
      title={trans.__('Writing…')}
      actions={stop}
    >
      {item.kind !== 'delete' && (
        <Source
          text={item.text}
          cellType={item.cellType}
          label={trans.__('Proposed source')}
        />
      )}
    </Card>
  );
}

function Decidable(pending: Pending): JSX.Element {
  const { item, source } = pending;
  const { layer } = useInline();
  const trans = useTrans();
  const [amends, setAmends] = useState(0);
  const refining = useEditing();
  const { kind, before, stage } = item;
  const stale = layer.isOutdated(item);
  const open = !item.verdict;
  const compared = before.trim() !== '' && before !== item.after;
  const actions = (
    <>
      {item.runs && !stale && (
        <span className="jp-sidecell-hint">
          {trans.__('Runs once approved')}
        </span>
      )}
      <Verdicts pending={pending} stale={stale} />
      {kind !== 'delete' && !stale && (
        <ActionButton onClick={() => setAmends(amends + 1)}>
          {trans.__('Amend')}
        </ActionButton>
      )}
      {stage === 'asking' && (
        <ActionButton {...refining.opener}>{trans.__('Refine…')}</ActionButton>
      )}
    </>
  );
  const warning = stale ? outdatedWords(trans).warning : item.caution;
  const verbs = {
    accept: trans.__('Approve hunk'),
    reject: trans.__('Reject hunk')
  };
  return (
    <Card
      id={item.key}
      kind={kind === 'edit' && !before.trim() ? 'insert' : kind}
      title={titleOf(item, trans)}
      actions={open && actions}
    >
      {warning && <p className="jp-sidecell-inline-warning">{warning}</p>}
      {refining.editing && (
        <div className="jp-sidecell-inline-body">
          <TextForm
            label={trans.__('What should be different?')}
            action={trans.__('Refine')}
            onClose={refining.onClose}
            onSubmit={text => source.refine(text)}
          />
        </div>
      )}
      {kind !== 'delete' && (
        <Source
          text={item.text}
          cellType={item.cellType}
          original={compared ? before : undefined}
          label={trans.__('Proposed source')}
          amends={amends}
          verbs={open && !stale ? verbs : undefined}
          onChange={text => source.amend(item, text)}
          onResolved={() => layer.decide('accept', [pending])}
        />
      )}
    </Card>
  );
}

function Verdicts(props: { pending: Pending; stale: boolean }): JSX.Element {
  const { pending, stale } = props;
  const { item, source } = pending;
  const { layer } = useInline();
  const trans = useTrans();
  const { action, message } = outdatedWords(trans);
  return (
    <>
      {stale ? (
        <ActionButton
          primary
          disabled={item.stage !== 'asking'}
          onClick={() => source.refine(message)}
        >
          {action}
        </ActionButton>
      ) : (
        <ActionButton primary onClick={() => layer.decide('accept', [pending])}>
          {trans.__('Approve')}
        </ActionButton>
      )}
      <ActionButton onClick={() => layer.decide('reject', [pending])}>
        {trans.__('Reject')}
      </ActionButton>
    </>
  );
}

function titleOf(
  { kind, before, cellType, verdict, converts }: Proposed,
  trans: Translation
): string {
  if (verdict) {
    return trans.__('Approved, not yet applied');
  }
  if (kind === 'delete') {
    return trans.__('Proposed deletion');
  }
  if (converts) {
    return {
      code: trans.__('Proposed as a code cell'),
      markdown: trans.__('Proposed as a Markdown cell'),
      raw: trans.__('Proposed as a raw cell')
    }[cellType];
  }
  if (before.trim()) {
    return trans.__('Proposed edit');
  }
  return cellType === 'markdown'
    ? trans.__('Proposed Markdown cell')
    : trans.__('Proposed cell');
}
