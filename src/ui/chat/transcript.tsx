import React, { ReactNode } from 'react';
import { CallRow, isStillRunning } from '../../task/rows';
import { Chat, useChat, useServices } from '../services';
import { Reverted } from '../undo/reverted';
import { CallCard } from './call-card';
import { DraftCall } from './draft-call';
import { draftItems, Item } from './items';
import { Reply, UserMessage } from './messages';
import { Condensed, ModeNote, Note, OutsideTurn, TurnEnded } from './notes';
import { Result } from './result';
import { Scroller } from './scroller';

/** Rows that are ignored when deciding which reply is the last. */
const ASIDES = new Set(['mode', 'condensed', 'notice']);

/**
 * Renders on every frame of a stream. The rows are memoised, so only the streaming row
 * re-renders.
 */
export function Transcript(): JSX.Element {
  const { navigation } = useServices();
  const chat = useChat();
  const { log, activity } = chat.task;
  const items = [...log.rows, ...draftItems(activity.phase)];
  const last = items.findLast(({ type }) => !ASIDES.has(type));
  return (
    <Scroller
      count={items.length}
      jumps={navigation.jumps}
      row={index => {
        const item = items[index];
        return item && rowOf(item, item === last, chat);
      }}
    />
  );
}

function rowOf(item: Item, last: boolean, chat: Chat): ReactNode {
  const { conversation, task } = chat;
  const idle =
    !conversation.running &&
    !conversation.driver &&
    task === conversation.root.active;
  switch (item.type) {
    case 'user':
      return item.agent ? (
        <OutsideTurn entry={item} />
      ) : (
        <UserMessage entry={item} editable={idle} />
      );
    case 'draft':
      return <Reply text={item.text} reasoning={item.reasoning} />;
    case 'reply':
      return (
        <Reply
          text={item.text}
          reasoning={item.reasoning}
          entry={item}
          final={last && idle}
        />
      );
    case 'draft-call':
      return <DraftCall {...item.call} />;
    case 'call':
      return callOf(item, last && idle, chat);
    case 'mode':
      return <ModeNote slug={item.mode} />;
    case 'condensed':
      return <Condensed entry={item} />;
    case 'reverted':
      return <Reverted entry={item} />;
    case 'damaged':
      return <Note>{item.text}</Note>;
    case 'notice':
      return <Note>{item.text}</Note>;
    case 'turn-ended':
      // "Stopped." is not true until the code has ended too.
      return last && task.log.rows.some(isStillRunning) ? null : (
        <TurnEnded
          entry={item}
          current={idle && item === task.log.state.turnEnd}
        />
      );
  }
}

function callOf(row: CallRow, final: boolean, { task }: Chat): ReactNode {
  const { call, view, end, startedAt, child } = row;
  if (end?.completion !== undefined) {
    const { completion, closed } = task.log.state;
    const stands = final && completion !== undefined;
    const acceptance = closed ? 'accepted' : 'open';
    return (
      <Result
        text={end.completion}
        entry={end}
        check={view?.code}
        acceptance={stands ? acceptance : undefined}
      />
    );
  }
  const { phase, question } = task.activity;
  const live = !end && phase.name === 'calling' && phase.callId === call.id;
  return (
    <CallCard
      call={call}
      view={view}
      end={end}
      lateEnd={row.lateEnd}
      startedAt={startedAt}
      child={child}
      progress={live ? phase : undefined}
      question={live ? question : undefined}
    />
  );
}
