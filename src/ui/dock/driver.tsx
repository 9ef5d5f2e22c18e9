import React, { useState } from 'react';
import { drivenBy } from '../../agent/driving/task-lease';
import { Claim } from '../../notebook/leases';
import { openCallRow } from '../chat/items';
import { Banner } from '../controls/banner';
import { ActionButton, LinkButton } from '../controls/buttons';
import { reporting } from '../project/dialogs';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';

/** Says who is running a task that this page only follows. */
export function Driver({ claim }: { claim: Claim }): JSX.Element {
  const { conversation } = useChat();
  const trans = useTrans();
  const { log } = conversation.root.active;
  const step = log.state.turnEnd
    ? trans.__('A cell is still running')
    : (openCallRow(log)?.view?.title ?? trans.__('Working…'));
  const inBackground = claim.host === 'background';
  const text = [
    drivenBy(claim, trans),
    inBackground && trans.__('You can close this page.')
  ];
  return (
    <>
      <Banner kind="info" text={text.filter(Boolean).join(' ')}>
        {claim.host !== 'command' && (
          <ActionButton onClick={() => void conversation.takeOver()}>
            {inBackground ? trans.__('Take back') : trans.__('Take over')}
          </ActionButton>
        )}
      </Banner>
      <div className="jp-sidecell-status">
        <span className="jp-sidecell-spinner" />
        <span>{step}</span>
      </div>
    </>
  );
}

/** Stands between turns for as long as code runs that the agent has left behind. */
export function LeftRunning(): JSX.Element {
  const trans = useTrans();
  return (
    <div className="jp-sidecell-status">
      <span className="jp-sidecell-spinner" />
      <span>{trans.__("Waiting for the agent's cell to end")}</span>
    </div>
  );
}

export function ToBackground(): JSX.Element {
  const { app } = useServices();
  const { path } = useChat().conversation.root.workspace;
  const trans = useTrans();
  const [pending, setPending] = useState(false);
  const handOver = async (): Promise<void> => {
    setPending(true);
    await reporting(trans.__('The task stays in this page'), async () => {
      await app.commands.execute('sidecell:background', { path });
    });
    setPending(false);
  };
  return (
    <p className="jp-sidecell-hint">
      {pending ? (
        trans.__('Handing over. Keep this page open for now.')
      ) : (
        <LinkButton
          title={trans.__(
            'The task goes on in the Jupyter server, and you can close this page.'
          )}
          onClick={() => void handOver()}
        >
          {trans.__('Continue in the background')}
        </LinkButton>
      )}
    </p>
  );
}
