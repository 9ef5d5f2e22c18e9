import React, { ReactElement } from 'react';
import { ProfileDraft, Profiles } from '../../server/profiles';
import { ModelError } from '../../model/model';
import { callsTools } from '../../protocol/trial';
import { messageOf } from '../../base/errors';
import { useTrans } from '../translation';
import { Action, Notice } from './controls';
import { Work } from './use-work';

export interface Trial {
  called: boolean;
  contextWindow: number;
}

/** Below this, the prompt and a notebook's outline leave little room to work. */
const SMALL_WINDOW = 8192;

export async function tryDraft(
  profiles: Profiles,
  draft: ProfileDraft,
  signal: AbortSignal
): Promise<Trial> {
  const called = await callsTools(await profiles.connectDraft(draft), signal);
  // A local server knows the window only now that it has loaded the model.
  const { contextWindow } = await profiles.connectDraft(draft);
  return { called, contextWindow };
}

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
  if (!value) {
    return null;
  }
  if (!value.called) {
    return (
      <Notice kind="warning">
        {trans.__('The model answered, but did not call the test tool.')}
        {offer}
      </Notice>
    );
  }
  const works = trans.__(
    'The model works and can call tools. Context window: %1 tokens.',
    value.contextWindow.toLocaleString()
  );
  const advice = trans.__(
    'That is small; raise it on the model’s server if you can (for Ollama, OLLAMA_CONTEXT_LENGTH).'
  );
  return value.contextWindow < SMALL_WINDOW ? (
    <Notice kind="warning">{`${works} ${advice}`}</Notice>
  ) : (
    <Notice kind="success">{works}</Notice>
  );
}
