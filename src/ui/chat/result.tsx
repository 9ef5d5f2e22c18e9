import { checkIcon } from '@jupyterlab/ui-components';
import React, { memo } from 'react';
import { TaskEntry } from '../../task/entry';
import { ActionButton, Icon } from '../controls/buttons';
import { SourcedMarkdown } from '../markdown/sourced';
import { useChat } from '../services';
import { useTrans } from '../translation';
import { ReplyActions } from './messages';

interface Props {
  text: string;
  entry: TaskEntry;
  /** The command that passed before the result was presented. */
  check?: string;
  /** Absent once the conversation has gone on. */
  acceptance?: 'open' | 'accepted';
}

export const Result = memo(function Result({
  text,
  entry,
  check,
  acceptance
}: Props) {
  const { conversation } = useChat();
  const trans = useTrans();
  return (
    <div
      className="jp-sidecell-result"
      role="group"
      aria-label={trans.__('Result')}
    >
      <div className="jp-sidecell-result-title">
        <Icon icon={checkIcon} />
        {acceptance === 'accepted' ? trans.__('Accepted') : trans.__('Result')}
      </div>
      <SourcedMarkdown text={text} entry={entry} />
      {check && (
        <p className="jp-sidecell-hint">
          {trans.__('Check passed:')} <code>{check}</code>
        </p>
      )}
      {acceptance === 'open' && (
        <div className="jp-sidecell-actions">
          <ActionButton primary onClick={() => conversation.accept()}>
            {trans.__('Accept')}
          </ActionButton>
          <span className="jp-sidecell-hint">{trans.__('or reply below')}</span>
          <ReplyActions text={text} />
        </div>
      )}
    </div>
  );
});
