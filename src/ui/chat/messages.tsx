import { classes, editIcon, refreshIcon } from '@jupyterlab/ui-components';
import React, { memo } from 'react';
import { EntryOf } from '../../task/entry';
import { SentChips } from '../composer/chips';
import { CopyButton, IconButton } from '../controls/buttons';
import { Fold } from '../controls/fold';
import { TextForm } from '../controls/text-box';
import { useEditing } from '../controls/use-editing';
import { Markdown } from '../markdown/markdown';
import { SourcedMarkdown } from '../markdown/sourced';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';
import { RestoreButton } from '../undo/buttons';

export const UserMessage = memo(function UserMessage(props: {
  entry: EntryOf<'user'>;
  editable: boolean;
}) {
  const { entry, editable } = props;
  const { navigation } = useServices();
  const { conversation, task } = useChat();
  const trans = useTrans();
  // A subtask begins with what its parent wrote.
  const isBrief =
    task.parent &&
    task.log.entries.find(({ type }) => type === 'user') === entry;
  const { editing, opener, onClose } = useEditing();
  if (editing) {
    return (
      <TextForm
        label={trans.__('Your message')}
        initial={entry.text}
        optional={entry.attachments !== undefined}
        action={trans.__('Resend')}
        hint={trans.__(
          'The conversation goes on from here. Cells and variables stay as they are now.'
        )}
        onClose={onClose}
        onSubmit={text => {
          void conversation.rewind(entry.index, text);
          navigation.showLatest();
        }}
      />
    );
  }
  return (
    <div className={classes('jp-sidecell-user', { 'jp-mod-brief': !!isBrief })}>
      {isBrief ? (
        <>
          <p className="jp-sidecell-hint">
            {trans.__('Brief from the parent task')}
          </p>
          <Markdown text={entry.text} />
        </>
      ) : (
        <>
          <span className="jp-sr-only">{trans.__('You:')}</span>
          <p className="jp-sidecell-plain" dir="auto">
            {entry.text}
          </p>
        </>
      )}
      <RestoreButton entry={entry} />
      {entry.attachments && <SentChips attachments={entry.attachments} />}
      {editable && (
        <IconButton
          icon={editIcon}
          label={trans.__('Edit and resend')}
          {...opener}
        />
      )}
    </div>
  );
});

export const Reply = memo(function Reply(props: {
  text: string;
  reasoning?: string;
  /** Absent while the reply streams in. */
  entry?: EntryOf<'reply'>;
  /** Whether this is the last reply of the conversation. */
  final?: boolean;
}) {
  const { text, reasoning, entry, final } = props;
  const trans = useTrans();
  return (
    <div className="jp-sidecell-reply">
      {reasoning && (
        <Fold summary={trans.__('Reasoning')}>
          <p className="jp-sidecell-plain" dir="auto">
            {reasoning.trim()}
          </p>
        </Fold>
      )}
      {text.trim() && <SourcedMarkdown text={text} entry={entry} />}
      {final && <ReplyActions text={text} />}
    </div>
  );
});

/** The buttons under the last reply. */
export function ReplyActions({ text }: { text: string }): JSX.Element {
  const { conversation, task } = useChat();
  const trans = useTrans();
  const retry = (): void => {
    const reply = task.log.entries.findLast(({ type }) => type === 'reply');
    // A double click must not go back twice.
    if (reply && !conversation.running) {
      void conversation.rewind(reply.index);
    }
  };
  return (
    <div className="jp-sidecell-reply-actions">
      <CopyButton text={text} />
      <IconButton
        icon={refreshIcon}
        label={trans.__('Retry this reply')}
        onClick={retry}
      />
    </div>
  );
}
