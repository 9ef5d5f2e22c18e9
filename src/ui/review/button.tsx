import type { JupyterFrontEnd } from '@jupyterlab/application';
import React from 'react';
import { Conversation } from '../../agent/conversation';
import { ActionButton } from '../controls/buttons';
import { reporting } from '../project/dialogs';
import { useTrans } from '../translation';

interface Props {
  commands: JupyterFrontEnd['commands'];
  conversation: Conversation;
  primary?: boolean;
}

export function ReviewButton({
  commands,
  conversation,
  primary
}: Props): JSX.Element {
  const trans = useTrans();
  const open = (): Promise<void> =>
    reporting(trans.__('The review could not be opened'), async () => {
      const { path } = conversation.root.workspace;
      await commands.execute('sidecell:review-task', { path });
    });
  return (
    <ActionButton
      primary={primary}
      title={trans.__(
        'Compare the cells, outputs and files with those before this task'
      )}
      onClick={() => void open()}
    >
      {trans.__('Review task')}
    </ActionButton>
  );
}
