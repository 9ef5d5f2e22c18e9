import { PathExt } from '@jupyterlab/coreutils';
import React from 'react';
import { isStillRunning } from '../../task/rows';
import { ChangeView } from '../chat/change-view';
import { Banner } from '../controls/banner';
import { ActionButton, LinkButton } from '../controls/buttons';
import { Fold } from '../controls/fold';
import { reporting } from '../project/dialogs';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';
import { VerifyOffer } from '../verify/offer';

/** What the user should know before they send a message. */
export function Notices(): JSX.Element {
  const { navigation } = useServices();
  const { conversation, task } = useChat();
  const trans = useTrans();
  const { fault } = conversation;
  // A log that cannot be stored also ends the turn, and the chat then says so.
  const isInChat = fault === task.log.state.turnEnd?.text;
  return (
    <div className="jp-sidecell-notices">
      {fault && !isInChat && <Banner kind="error" text={fault} />}
      {task.log.rows.some(isStillRunning) && <StillRunning />}
      {conversation.lost.all.length > 0 && <LostChanges />}
      {task !== conversation.root.active && (
        <p className="jp-sidecell-hint">
          {trans.__('Messages go to another part of this task.')}{' '}
          <LinkButton onClick={() => navigation.showLatest()}>
            {trans.__('Go there')}
          </LinkButton>
        </p>
      )}
      <VerifyOffer />
      <OtherNotebook />
    </div>
  );
}

function StillRunning(): JSX.Element {
  const { conversation } = useChat();
  const trans = useTrans();
  return (
    <Banner
      kind="warning"
      text={trans.__(
        "The agent's code is still running. If it ignores the interrupt, restarting the kernel ends it, but loses all variables."
      )}
    >
      <ActionButton onClick={() => void conversation.stop()}>
        {trans.__('Interrupt again')}
      </ActionButton>
    </Banner>
  );
}

function LostChanges(): JSX.Element {
  const { conversation, task } = useChat();
  const trans = useTrans();
  const lost = conversation.lost.all;
  const language = task.log.state.system?.language ?? '';
  const reapply = (): Promise<void> =>
    reporting(trans.__('The changes could not be reapplied'), () =>
      conversation.lost.reapply()
    );
  return (
    <Banner
      kind="warning"
      text={trans._n(
        'The notebook lacks %1 change that this task made.',
        'The notebook lacks %1 changes that this task made.',
        lost.length
      )}
    >
      <Fold summary={trans.__('Show the changes')}>
        {lost.map((change, index) => (
          <ChangeView
            key={index}
            change={change}
            language={language}
            alone={false}
          />
        ))}
      </Fold>
      <ActionButton primary onClick={() => void reapply()}>
        {trans.__('Reapply')}
      </ActionButton>
      <ActionButton onClick={() => conversation.lost.dismiss()}>
        {trans.__('Dismiss')}
      </ActionButton>
    </Banner>
  );
}

function OtherNotebook(): JSX.Element | null {
  const { agent, notebooks } = useServices();
  const { task } = useChat();
  const trans = useTrans();
  const { current } = notebooks;
  const own = task.workspace.path;
  if (!current || current === own || !task.log.begun) {
    return null;
  }
  const sameName = PathExt.basename(own) === PathExt.basename(current);
  const name = (path: string): string =>
    sameName ? path : PathExt.basename(path);
  const switchOver = (): Promise<void> =>
    reporting(trans.__('The task could not be opened'), async () => {
      await agent.showNotebook(current);
    });
  return (
    <Banner
      kind="warning"
      text={trans.__(
        'This task works in %1, not in the notebook in front.',
        name(own)
      )}
    >
      <ActionButton onClick={() => void switchOver()}>
        {trans.__('Switch to %1', name(current))}
      </ActionButton>
    </Banner>
  );
}
