import { moveUpIcon, stopIcon } from '@jupyterlab/ui-components';
import React, { useState } from 'react';
import { Conversation } from '../../agent/conversation';
import { Translation } from '../../workspace/translation';
import { IconButton } from '../controls/buttons';
import { TextBox } from '../controls/text-box';
import { HOME } from '../focus';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';
import { ModelPicker, ModePicker } from './pickers';

export function Composer(): JSX.Element {
  const { navigation } = useServices();
  const { conversation } = useChat();
  const trans = useTrans();
  const [draft, setDraft] = useState('');
  const text = draft.trim();
  const send = (): void => {
    if (text) {
      setDraft('');
      void conversation.send(text);
      navigation.showLatest();
    }
  };
  return (
    <div className="jp-sidecell-composer">
      <TextBox
        {...HOME}
        label={trans.__('Message')}
        placeholder={placeholderOf(conversation, trans)}
        value={draft}
        onChange={setDraft}
        onSubmit={send}
      />
      <div className="jp-sidecell-composer-bar">
        <ModePicker />
        <ModelPicker />
        <span className="jp-sidecell-spacer" />
        {conversation.running && (
          <IconButton
            className="jp-sidecell-stop"
            icon={stopIcon}
            label={trans.__('Stop')}
            onClick={() => void conversation.stop()}
          />
        )}
        <IconButton
          className="jp-sidecell-send"
          icon={moveUpIcon}
          label={trans.__('Send')}
          disabled={!text}
          onClick={send}
        />
      </div>
    </div>
  );
}

function placeholderOf(
  { root, running }: Conversation,
  trans: Translation
): string {
  if (root.active.activity.question?.kind === 'followup') {
    return trans.__('Type your answer');
  }
  if (running) {
    return trans.__('Queue a message');
  }
  return root.log.begun
    ? trans.__('Reply, or ask for more')
    : trans.__('Ask, or describe a task');
}
