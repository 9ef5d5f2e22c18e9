import { redoIcon, undoIcon } from '@jupyterlab/ui-components';
import React, { useSyncExternalStore } from 'react';
import { Timeline } from '../../undo/timeline';
import { Confirm, UndoResult } from '../../undo/undo';
import { EntryOf } from '../../task/entry';
import { Icon, IconButton, ActionButton } from '../controls/buttons';
import { reporting } from '../project/dialogs';
import { ReviewButton } from '../review/button';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';
import { confirmInDialog } from './confirm';

type Reverting = (confirm: Confirm) => Promise<UndoResult>;

/** Renders again only when the answer changes, so that a memoised row stays cheap. */
function useTimeline(question: (timeline: Timeline) => boolean): boolean {
  const { conversation } = useChat();
  return useSyncExternalStore(conversation.subscribe, () =>
    question(conversation.undo.timeline)
  );
}

function useRevert(): (reverting: Reverting) => void {
  const { navigation } = useServices();
  const trans = useTrans();
  return reverting =>
    void reporting(trans.__('Not all could be restored'), async () => {
      if ((await reverting(confirmInDialog(trans))).status === 'done') {
        navigation.showLatest();
      }
    });
}

/** Above the composer, while the agent is idle. */
export function UndoBar(): JSX.Element | null {
  const { app } = useServices();
  const { conversation } = useChat();
  const { undo } = conversation;
  const trans = useTrans();
  const revert = useRevert();
  const canUndo = useTimeline(({ lastTurn }) => lastTurn.length > 0);
  const canRedo = useTimeline(({ lastUndo }) => lastUndo !== undefined);
  if (!canUndo && !canRedo) {
    return null;
  }
  return (
    <div className="jp-sidecell-undo-bar">
      {canUndo && (
        <ReviewButton commands={app.commands} conversation={conversation} />
      )}
      {canUndo && (
        <ActionButton
          title={trans.__(
            'Restore the cells, files and variables that the last turn changed'
          )}
          onClick={() => revert(confirm => undo.lastTurn(confirm))}
        >
          <Icon icon={undoIcon} />
          {trans.__('Undo this turn')}
        </ActionButton>
      )}
      {canRedo && (
        <ActionButton onClick={() => revert(confirm => undo.redo(confirm))}>
          <Icon icon={redoIcon} />
          {trans.__('Redo')}
        </ActionButton>
      )}
    </div>
  );
}

/** Undoes all that came after a message or a call, if anything did. */
export function RestoreButton(props: {
  entry: EntryOf<'user' | 'tool-ended'>;
}): JSX.Element | null {
  const { entry } = props;
  const { undo } = useChat().conversation;
  const trans = useTrans();
  const revert = useRevert();
  const possible = useTimeline(timeline => timeline.hasStepsAfter(entry));
  return possible ? (
    <IconButton
      className="jp-sidecell-restore"
      icon={undoIcon}
      label={trans.__('Restore to here')}
      onClick={() => revert(confirm => undo.restoreTo(entry, confirm))}
    />
  ) : null;
}

/** In the head of a call's card. */
export function StepUndo(props: { end: EntryOf<'tool-ended'> }): JSX.Element {
  const { end } = props;
  const trans = useTrans();
  return useTimeline(timeline => timeline.isUndone(end)) ? (
    <span className="jp-sidecell-tag jp-sidecell-undone">
      {trans.__('Undone')}
    </span>
  ) : (
    <RestoreButton entry={end} />
  );
}
