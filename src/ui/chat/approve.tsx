import { CommandRegistry } from '@lumino/commands';
import React from 'react';
import { Approval } from '../../agent/activity';
import { ActionButton } from '../controls/buttons';
import { useServices } from '../services';
import { useTrans } from '../translation';
import { useObservable } from '../use-observable';

/** Approves a call with the later ones of its reply, if there are any. */
export function ApproveAll({
  question
}: {
  question: Approval;
}): JSX.Element | null {
  const { amendment, later = [] } = question;
  const { commands } = useServices().app;
  const trans = useTrans();
  useObservable(amendment);
  if (later.length === 0 || amendment.outdated) {
    return null;
  }
  const keys = commands.keyBindings.find(
    ({ command }) => command === 'sidecell:approve-all'
  )?.keys;
  const title = trans.__('Approve the calls of this reply together');
  return (
    <ActionButton
      primary
      title={
        keys ? `${title} (${CommandRegistry.formatKeystroke(keys)})` : title
      }
      onClick={() => question.answer({ choice: 'approve-all' })}
    >
      {trans.__('Approve all %1', later.length + 1)}
    </ActionButton>
  );
}
