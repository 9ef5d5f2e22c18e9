import { moveUpIcon, stopIcon } from '@jupyterlab/ui-components';
import React, { useEffect, useMemo, useRef } from 'react';
import { Conversation } from '../../agent/conversation';
import { MessageDraft } from '../../composer/drafts/message-draft';
import { effectOf, Slash } from '../../composer/drafts/slash';
import { messageOf } from '../../base/errors';
import { Translation } from '../../base/translation';
import { IconButton } from '../controls/buttons';
import { ModelPicker, ModePicker } from '../dock/pickers';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';
import { useObservable } from '../use-observable';
import { AttachButton } from './attach-button';
import { DraftChips } from './chips';
import { Intake } from './intake';
import { MessageBox } from './message-box';
import { useSlashes } from './use-options';
import { useWarmUp } from './use-warm-up';

export function Composer(): JSX.Element {
  const services = useServices();
  const { conversation } = useChat();
  const trans = useTrans();
  const { path } = conversation.root.workspace;
  const draft = services.drafts.of(path);
  useObservable(draft);
  const slashes = useSlashes();
  const submit = useSubmit(draft, slashes);
  const node = useRef<HTMLDivElement>(null);
  const intake = useMemo(
    () => new Intake(services, path, trans),
    [services, path, trans]
  );
  useEffect(() => {
    const view = node.current?.closest('.jp-sidecell-view');
    return view ? intake.listen(view) : undefined;
  }, [intake]);
  useWarmUp(conversation, node, !draft.isEmpty);

  return (
    <div
      ref={node}
      className="jp-sidecell-composer"
      onPaste={event => intake.paste(event)}
    >
      <MessageBox
        key={path}
        draft={draft}
        slashes={slashes}
        placeholder={placeholderOf(conversation, trans)}
        onSubmit={submit}
      />
      {draft.chips.length > 0 && <DraftChips draft={draft} />}
      {draft.fault && (
        <p className="jp-sidecell-composer-fault" role="alert">
          {draft.fault}
        </p>
      )}
      <div className="jp-sidecell-composer-bar">
        <AttachButton onPick={files => void intake.attachFiles(files)} />
        <ModePicker />
        <ModelPicker />
        <span className="jp-sidecell-spacer" />
        {(conversation.busy || conversation.driver) && (
          <IconButton
            className="jp-sidecell-stop"
            icon={stopIcon}
            label={trans.__('Stop')}
            onClick={() => void conversation.stopAnywhere()}
          />
        )}
        <IconButton
          className="jp-sidecell-send"
          icon={moveUpIcon}
          label={trans.__('Send')}
          disabled={draft.isEmpty}
          onClick={submit}
        />
      </div>
    </div>
  );
}

function useSubmit(draft: MessageDraft, slashes: Slash[]): () => void {
  const { agent, app, drafts, navigation } = useServices();
  const { conversation } = useChat();
  const send = async (): Promise<void> => {
    const typed = draft.text.trim();
    const { text = '', mode, switchTo, command } = effectOf(typed, slashes);
    if (command && text) {
      await app.commands.execute(command);
      // The user has chosen to let the old task run on.
      if (agent.shown === conversation) {
        return;
      }
    }
    // A command that sends no message leaves the attachments for the next one.
    const switches = typed !== '' && text === '';
    const message = switches ? draft.setText('') : await draft.take();
    if (!switches && !message) {
      return;
    }
    drafts.remember(typed);
    if (switchTo) {
      conversation.root.active.setMode(switchTo);
    }
    if (message) {
      const receiver = command ? agent.shown : conversation;
      void receiver?.send({ ...message, text, mode });
      navigation.showLatest();
    } else if (command) {
      await app.commands.execute(command);
    }
  };
  return () =>
    void send().catch((error: unknown) => draft.report(messageOf(error)));
}

function placeholderOf(
  { driver, root, running }: Conversation,
  trans: Translation
): string {
  if (root.active.activity.question?.kind === 'followup') {
    return trans.__('Type your answer');
  }
  if (driver?.host === 'background') {
    return trans.__('A message takes the task back to this page');
  }
  if (running) {
    return trans.__('Queue a message');
  }
  return root.log.begun
    ? trans.__('Reply, or ask for more')
    : trans.__('Ask, or describe a task. @ attaches, / for commands');
}
