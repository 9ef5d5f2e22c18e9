import React, { ReactElement } from 'react';
import { EmbeddedSetup, EmbeddedStatus } from '../../server/embedded';
import { Profiles } from '../../server/profiles';
import { Action, Notice } from '../models/controls';
import { useTrans } from '../translation';
import { OtherChoices } from './other-choices';
import { Progress } from './progress';
import { sizeOf } from './size';
import { useSetup } from './use-setup';

interface Props {
  profiles: Profiles;
  onSaved: () => void;
}

/** Offers a model that needs no key and no server, at one click. */
export function EmbeddedCard(props: Props): ReactElement | null {
  const trans = useTrans();
  const { setup, remove, error } = useSetup(props.profiles, props.onSaved);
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
        <span className="jp-sidecell-models-hint">{name}</span>
      </div>
      <MainAction setup={setup} status={status} />
      {step ? (
        <Progress step={step} />
      ) : (
        <p className="jp-sidecell-models-hint">
          {missing > 0 && (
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
function MainAction(props: {
  setup: EmbeddedSetup;
  status: EmbeddedStatus;
}): ReactElement {
  const { setup } = props;
  const { step, missing, onDisk, obstacle } = props.status;
  const trans = useTrans();
  if (step) {
    return <Action onClick={() => setup.cancel()}>{trans.__('Cancel')}</Action>;
  }
  const download = onDisk ? trans.__('Resume') : trans.__('Download');
  const offer = missing ? download : trans.__('Use');
  // An obstacle can be cleared outside, so the button looks again.
  return (
    <Action primary={!obstacle} onClick={() => setup.begin()}>
      {obstacle ? trans.__('Try again') : offer}
    </Action>
  );
}
