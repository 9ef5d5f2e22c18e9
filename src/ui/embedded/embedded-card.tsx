import React, { ReactElement, ReactNode, useState } from 'react';
import { EmbeddedStatus } from '../../server/embedded';
import { Profiles } from '../../server/profiles';
import { Action, Notice } from '../models/controls';
import { useTrans } from '../translation';
import { OtherChoices } from './other-choices';
import { Progress } from './progress';
import { sizeOf } from './size';
import { SetupState, useSetup } from './use-setup';

interface Props {
  profiles: Profiles;
  onSaved: () => void;
  /** The form for other models. Without it, only a set-up that has begun is shown. */
  children?: ReactNode;
}

/** Offers a model that needs no key and no server: after the form, unless its set-up has begun. */
export function EmbeddedOffer({
  profiles,
  onSaved,
  children
}: Props): ReactElement {
  const state = useSetup(profiles, onSaved);
  const { status } = state.setup;
  // Decided once, so that the card does not move away from under the pointer.
  const [leads, setLeads] = useState<boolean>();
  if (status && leads === undefined) {
    setLeads(Boolean(status.step ?? state.unsaved));
  }
  return (
    <>
      {leads && <EmbeddedCard {...state} />}
      {children}
      {!leads && children && <EmbeddedCard {...state} />}
    </>
  );
}

function EmbeddedCard(props: SetupState): ReactElement | null {
  const { setup, unsaved, remove, error } = props;
  const trans = useTrans();
  const { status } = setup;
  if (!status) {
    return error ? <Notice kind="error">{error}</Notice> : null;
  }
  const { name, missing, step, obstacle, onDisk } = status;
  const title = trans.__('Embedded model');
  return (
    <section
      className="jp-sidecell-models-card jp-sidecell-embedded"
      aria-label={title}
    >
      <div className="jp-sidecell-models-summary">
        <strong>{title}</strong>
        <span className="jp-sidecell-models-hint">{unsaved ?? name}</span>
      </div>
      <MainAction {...props} status={status} />
      {step ? (
        <Progress step={step} />
      ) : (
        <p className="jp-sidecell-models-hint">
          {missing > 0 && !unsaved && (
            <strong>{trans.__('%1 to download.', sizeOf(missing))} </strong>
          )}
          {trans.__(
            'Needs no key. It runs where Jupyter does, and nothing leaves that machine. It is slower and less capable than a hosted model.'
          )}
        </p>
      )}
      <OtherChoices
        onDisk={onDisk}
        onFile={path => !step && setup.begin(path)}
        onRemove={remove}
      />
      {obstacle && !step && obstacle !== error && (
        <Notice kind="warning">{obstacle}</Notice>
      )}
      {error && <Notice kind="error">{error}</Notice>}
    </section>
  );
}

/** One button throughout, so that it keeps the focus. */
function MainAction(
  props: SetupState & { status: EmbeddedStatus }
): ReactElement {
  const { setup, unsaved, save } = props;
  const { step, missing, onDisk, obstacle } = props.status;
  const trans = useTrans();
  if (step) {
    return <Action onClick={() => setup.cancel()}>{trans.__('Cancel')}</Action>;
  }
  if (unsaved) {
    return (
      <Action primary onClick={() => save(unsaved)}>
        {trans.__('Use')}
      </Action>
    );
  }
  const download = onDisk ? trans.__('Resume') : trans.__('Download');
  const offer = missing ? download : trans.__('Use');
  // An obstacle can be cleared outside, so the button looks again.
  return (
    <Action primary={!obstacle && !missing} onClick={() => setup.begin()}>
      {obstacle ? trans.__('Try again') : offer}
    </Action>
  );
}
