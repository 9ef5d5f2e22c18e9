import { TranslationBundle } from '@jupyterlab/translation';
import React from 'react';
import { createRoot } from 'react-dom/client';
import { ActionButton, LinkButton } from '../controls/buttons';
import { TranslationContext, useTrans } from '../translation';
import { useFrames } from '../use-frames';
import { Bar } from './card';
import { Inline, InlineContext, useInline } from './context';
import { Frame } from './frame';
import { isUndecided, Pending, Work } from './layer';
import { Proposal } from './proposal';
import { Slot } from './slot';
import { WalkView } from './walk-view';

/** Draws a layer for as long as its notebook is open. */
export function mountLayer(inline: Inline, trans: TranslationBundle): void {
  const { panel } = inline.layer;
  const node = panel.node.appendChild(document.createElement('div'));
  node.className = 'jp-sidecell-layer';
  const root = createRoot(node);
  root.render(
    <TranslationContext.Provider value={trans}>
      <InlineContext.Provider value={inline}>
        <LayerView />
      </InlineContext.Provider>
    </TranslationContext.Provider>
  );
  panel.disposed.connect(() => root.unmount());
}

function LayerView(): JSX.Element | null {
  const { layer } = useInline();
  useFrames(layer, layer.agent);
  if (layer.panel.isDisposed) {
    return null;
  }
  const { pending } = layer;
  const undecided = pending.filter(isUndecided);
  const works = new Map(layer.works.map(work => [work.cellId, work]));
  return (
    <>
      {pending.map(({ item, source }) => (
        <Proposal key={item.key} item={item} source={source} />
      ))}
      {pending.length === 0 &&
        [...works].map(([key, work]) => <WorkStatus key={key} work={work} />)}
      {undecided.length > 0 ? (
        <ProposalBar undecided={undecided} />
      ) : (
        <WalkView />
      )}
    </>
  );
}

function ProposalBar({ undecided }: { undecided: Pending[] }): JSX.Element {
  const { layer } = useInline();
  const trans = useTrans();
  const count = undecided.length;
  return (
    <Bar
      label={trans.__('Proposed changes')}
      text={trans._n('%1 proposed change', '%1 proposed changes', count)}
    >
      <ActionButton onClick={() => layer.showNext()}>
        {count > 1 ? trans.__('Show next') : trans.__('Show')}
      </ActionButton>
      {count > 1 && (
        <>
          <ActionButton
            primary
            disabled={undecided.some(({ item }) => layer.isOutdated(item))}
            onClick={() => layer.decide('accept', undecided)}
          >
            {trans.__('Approve all')}
          </ActionButton>
          <ActionButton onClick={() => layer.decide('reject', undecided)}>
            {trans.__('Reject all')}
          </ActionButton>
        </>
      )}
    </Bar>
  );
}

/** Stands at a cell while an action on it has no proposal to show. */
function WorkStatus({ work }: { work: Work }): JSX.Element {
  const inline = useInline();
  const trans = useTrans();
  const { cellId, below, conversation } = work;
  const waits = conversation.root.active.activity.question !== undefined;
  const title = waits
    ? trans.__('Waiting for you in the chat')
    : trans.__('Working…');
  const actions = (
    <>
      <LinkButton onClick={() => inline.showChat(conversation)}>
        {trans.__('Show chat')}
      </LinkButton>
      <ActionButton onClick={() => void conversation.stop()}>
        {trans.__('Stop')}
      </ActionButton>
    </>
  );
  return (
    <Slot cellId={cellId} place={below ? 'end' : 'input'}>
      <Frame busy={!waits} title={title} actions={actions} />
    </Slot>
  );
}
