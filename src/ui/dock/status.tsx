import { classes } from '@jupyterlab/ui-components';
import React, { MouseEvent, useEffect, useReducer } from 'react';
import { Activity, Retry } from '../../agent/activity';
import { CallRow } from '../../task/rows';
import { Translation } from '../../base/translation';
import { ApproveAll } from '../chat/approve';
import { openCallRow } from '../chat/items';
import { Icon, LinkButton } from '../controls/buttons';
import { clock } from '../format';
import { useChat, useServices } from '../services';
import { pauseIcon } from '../icons';
import { useTrans } from '../translation';

/** What the agent is doing, or waiting for. It stays in view however the chat is scrolled. */
export function Status(): JSX.Element {
  const { navigation, notebooks } = useServices();
  const { activity, log, workspace } = useChat().conversation.root.active;
  const trans = useTrans();
  useSeconds();
  const { phase, question } = activity;
  const row = phase.name === 'calling' ? openCallRow(log) : undefined;
  const awaitsInput = phase.name === 'calling' && phase.awaitsInput;
  const asks = question !== undefined && question.kind !== 'slow';
  const cell = row?.view?.cell;
  const showQuestion = ({ currentTarget }: MouseEvent): void => {
    const view = currentTarget.closest('.jp-sidecell-view');
    navigation.showLatest();
    requestAnimationFrame(() =>
      view?.querySelector<HTMLElement>('.jp-sidecell-question button')?.focus()
    );
  };
  const since =
    phase.name === 'requesting' && !phase.retry ? phase.since : row?.startedAt;
  const waits = Boolean(asks || awaitsInput);
  return (
    <div className={classes('jp-sidecell-status', { 'jp-mod-waiting': waits })}>
      {waits ? (
        <Icon icon={pauseIcon} />
      ) : (
        <span className="jp-sidecell-spinner" />
      )}
      <span>{statusOf(activity, row, trans)}</span>
      {awaitsInput && cell ? (
        <LinkButton
          onClick={() =>
            void notebooks.reveal(cell.notebook ?? workspace.path, cell.id)
          }
        >
          {trans.__('Show')}
        </LinkButton>
      ) : (
        question && (
          <LinkButton onClick={showQuestion}>{trans.__('Show')}</LinkButton>
        )
      )}
      {question?.kind === 'approval' && <ApproveAll question={question} />}
      {!waits && since && <span role="timer">{clock(Date.now() - since)}</span>}
    </div>
  );
}

function useSeconds(): void {
  const [, tick] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const timer = setInterval(tick, 1000);
    return () => clearInterval(timer);
  }, []);
}

function statusOf(
  { phase, question }: Activity,
  row: CallRow | undefined,
  trans: Translation
): string {
  if ('retry' in phase && phase.retry) {
    return countdown(phase.retry, trans);
  }
  if (question?.kind === 'approval') {
    return trans.__('Waiting for your approval');
  }
  if (question?.kind === 'followup') {
    return trans.__('Waiting for your answer');
  }
  switch (phase.name) {
    case 'calling':
      if (phase.awaitsInput) {
        return trans.__('The cell is waiting for your input');
      }
      return phase.queued
        ? trans.__('Waiting for the kernel, which is busy with other code')
        : (row?.view?.title ?? trans.__('Working…'));
    case 'condensing':
      return trans.__('Condensing the conversation…');
    case 'requesting':
      if (phase.read !== undefined && phase.read < 1) {
        return trans.__(
          'The model is reading the prompt: %1%',
          Math.floor(phase.read * 100)
        );
      }
      if (phase.draft.text || phase.draft.calls.length > 0) {
        return trans.__('Writing…');
      }
      return phase.draft.reasoning
        ? trans.__('Thinking…')
        : trans.__('Waiting for the model…');
    default:
      return trans.__('Working…');
  }
}

function countdown({ at, cause }: Retry, trans: Translation): string {
  const seconds = Math.ceil((at - Date.now()) / 1000);
  return seconds > 0
    ? trans.__('Trying again in %1 s. %2', seconds, cause)
    : trans.__('Trying again… %1', cause);
}
