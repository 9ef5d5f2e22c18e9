import { closeIcon } from '@jupyterlab/ui-components';
import React from 'react';
import { IconButton } from '../controls/buttons';
import { useChat } from '../services';
import { useTrans } from '../translation';

/** Messages that the model has not been given yet. */
export function Queue(): JSX.Element | null {
  const { inbox } = useChat().conversation;
  const trans = useTrans();
  return inbox.messages.length === 0 ? null : (
    <ul className="jp-sidecell-queue" aria-label={trans.__('Queued messages')}>
      {inbox.messages.map((message, index) => (
        <li key={index}>
          <span className="jp-sidecell-tag">{trans.__('Queued')}</span>
          <span title={message} dir="auto">
            {message}
          </span>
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
