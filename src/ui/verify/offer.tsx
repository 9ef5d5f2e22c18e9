import React from 'react';
import { verifierAt } from '../../lab/verify/verifiers';
import { Banner } from '../controls/banner';
import { ActionButton } from '../controls/buttons';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';
import { useObservable } from '../use-observable';
import { reportingFailure } from './dialogs';

/** Invites the user to verify, once a task that changed code has finished its turn. */
export function VerifyOffer(): JSX.Element | null {
  const { app, documents } = useServices();
  const { conversation } = useChat();
  const trans = useTrans();
  const { path } = conversation.root.workspace;
  const verifier = verifierAt(documents, path);
  useObservable(verifier);
  const finished = conversation.root.log.state.turnEnd?.status === 'done';
  const changed = conversation.undo.timeline.inEffect.length > 0;
  if (
    !verifier?.offered ||
    conversation.busy ||
    conversation.driver ||
    !finished ||
    !changed
  ) {
    return null;
  }
  const verify = (): void =>
    reportingFailure(app.commands.execute('sidecell:verify', { path }), trans);
  return (
    <Banner
      kind="info"
      text={trans.__('Does the notebook still run from the top?')}
    >
      <ActionButton onClick={verify}>{trans.__('Verify')}</ActionButton>
      <ActionButton onClick={() => verifier.setOffered(false)}>
        {trans.__('Dismiss')}
      </ActionButton>
    </Banner>
  );
}
