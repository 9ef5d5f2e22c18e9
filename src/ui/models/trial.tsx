import React, { ReactElement, ReactNode } from 'react';
import { messageOf } from '../../base/errors';
import { ModelError } from '../../model/model';
import { useTrans } from '../translation';
import { Action, Notice } from './controls';
import { Trial } from './try-draft';
import { Work } from './use-work';

/** Below this, the prompt and a notebook's outline leave little room to work. */
const SMALL_WINDOW = 8192;

export function TrialOutcome({
  trial: { busy, value, error },
  onUseXml
}: {
  trial: Work<Trial>;
  /** Absent if the draft already uses XML. */
  onUseXml?: () => void;
}): ReactElement | null {
  const trans = useTrans();
  const offer = onUseXml && (
    <Action onClick={onUseXml}>{trans.__('Use the XML protocol')}</Action>
  );
  if (busy) {
    return (
      <p className="jp-sidecell-models-hint" role="status">
        {trans.__('Waiting for the model…')}
      </p>
    );
  }
  if (error) {
    return (
      <Notice kind="error">
        {messageOf(error)}
        {error instanceof ModelError &&
          error.kind === 'no-native-tools' &&
          offer}
      </Notice>
    );
  }
  if (value && !value.works) {
    return (
      <Notice kind="warning">
        {trans.__(
          'The model answered, but not in the form that it was asked for.'
        )}
        {offer}
      </Notice>
    );
  }
  return value ? (
    <Success {...value} offer={value.failedToolTest && offer} />
  ) : null;
}

function Success(props: Trial & { offer: ReactNode }): ReactElement {
  const { protocol, protocolReason, contextWindow, windowAssumed } =
    props.connection;
  const trans = useTrans();
  const tokens = contextWindow.toLocaleString();
  const isSmall = contextWindow < SMALL_WINDOW;
  const sentences = [
    protocol === 'blocks'
      ? trans.__('The model works.')
      : trans.__('The model works and can call tools.'),
    protocolReason,
    windowAssumed
      ? trans.__(
          'The endpoint does not tell its context window, so %1 tokens are assumed. You can set it under More options.',
          tokens
        )
      : trans.__('Context window: %1 tokens.', tokens),
    isSmall &&
      trans.__('That is small; raise it on the model’s server if you can.')
  ];
  return (
    <Notice kind={isSmall ? 'warning' : 'success'}>
      {sentences.filter(Boolean).join(' ')}
      {props.offer}
    </Notice>
  );
}
