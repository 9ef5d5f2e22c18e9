import { closeIcon } from '@jupyterlab/ui-components';
import React from 'react';
import { IconButton, LinkButton } from '../controls/buttons';
import { useChat } from '../services';
import { useTrans } from '../translation';

/** Messages that have not been delivered to the model yet. */
export function Queue(): JSX.Element | null {
  const { conversation } = useChat();
  const { inbox, root, running } = conversation;
  const trans = useTrans();
  // A message that starts a turn also passes through the queue, but should not flash up here.
  const starting = running && root.active.activity.phase.name === 'idle';
  return inbox.messages.length === 0 || starting ? null : (
    <ul className="jp-sidecell-queue" aria-label={trans.__('Queued messages')}>
      {inbox.messages.map((message, index) => (
        <li key={index}>
          <span className="jp-sidecell-tag">{trans.__('Queued')}</span>
          <span title={message} dir="auto">
            {message}
          </span>
          {!running && index === 0 && (
            <LinkButton onClick={() => void conversation.resume()}>
              {trans.__('Send now')}
            </LinkButton>
          )}
          <IconButton
            icon={closeIcon}
            label={trans.__('Remove from the queue')}
            onClick={() => inbox.remove(index)}
          />
        </li>
      ))}
    </ul>
  );
}
