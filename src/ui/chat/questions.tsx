import React, { ReactNode } from 'react';
import { Question } from '../../agent/activity';
import { lockedEffects } from '../../agent/policy';
import { ToolCall } from '../../task/message';
import { askFollowupQuestion } from '../../tools/always/ask-followup-question';
import { attemptCompletion } from '../../tools/always/attempt-completion';
import { ActionButton } from '../controls/buttons';
import { TextForm } from '../controls/text-box';
import { useEditing } from '../controls/use-editing';
import { effectLabels, outdatedWords } from '../labels';
import { alwaysAsked, Locked } from '../policy/locked';
import { usePolicy } from '../policy/use-policy';
import { useChat } from '../services';
import { useTrans } from '../translation';
import { useObservable } from '../use-observable';
import { ApproveAll } from './approve';

type Of<Kind> = { question: Extract<Question, { kind: Kind }> };

/** Lets the user decide on what a call asks. It never takes the focus. */
export function QuestionForm(props: {
  question: Question;
  call: ToolCall;
}): JSX.Element | null {
  const { question, call } = props;
  const { activity } = useChat().task;
  // The chat renders a frame late, and the same question must not be answered twice meanwhile.
  useObservable(activity);
  if (activity.question !== question) {
    return null;
  }
  return (
    <div className="jp-sidecell-question">
      {question.kind === 'approval' && (
        <Approval
          question={question}
          isResult={
            call.name === attemptCompletion.name &&
            !question.effects.includes('execute')
          }
        />
      )}
      {question.kind === 'followup' &&
        call.name !== askFollowupQuestion.name &&
        question.text.split('\n\n').map(text => <p key={text}>{text}</p>)}
      {question.kind === 'followup' && <Followup question={question} />}
      {question.kind === 'slow' && <Slow question={question} />}
    </div>
  );
}

function Approval(props: Of<'approval'> & { isResult: boolean }): JSX.Element {
  const { question, isResult } = props;
  const trans = useTrans();
  const rejection = useEditing();
  const alwaysAsk = lockedEffects(usePolicy());
  const locked = question.effects.filter(each => alwaysAsk.includes(each));
  useObservable(question.amendment);
  if (rejection.editing) {
    return (
      <TextForm
        optional={!isResult}
        label={
          isResult
            ? trans.__('What should change?')
            : trans.__('Reason (optional)')
        }
        action={isResult ? trans.__('Reply') : trans.__('Reject')}
        onClose={rejection.onClose}
        onSubmit={reason => question.answer({ choice: 'reject', reason })}
      />
    );
  }
  const reject = (
    <ActionButton id={rejection.opener.id} onClick={rejection.opener.onClick}>
      {isResult ? trans.__('Reply…') : trans.__('Reject…')}
    </ActionButton>
  );
  if (question.amendment.outdated) {
    return <Outdated question={question}>{reject}</Outdated>;
  }
  return (
    <>
      {question.caution && (
        <p className="jp-sidecell-caution">{question.caution}</p>
      )}
      {question.realCode !== undefined && (
        <p className="jp-sidecell-hint">
          {trans.__('Only you see the code of private cells.')}
        </p>
      )}
      <div className="jp-sidecell-actions">
        <ApproveAll question={question} />
        <ActionButton
          primary={!question.later?.length}
          onClick={() => question.answer({ choice: 'approve' })}
        >
          {isResult ? trans.__('Accept') : trans.__('Approve')}
        </ActionButton>
        {reject}
        {!question.caution && locked.length === 0 && (
          <AllowForTask question={question} />
        )}
      </div>
      <Locked brief facts={[alwaysAsked(locked, trans)]} />
    </>
  );
}

function Outdated(
  props: Of<'approval'> & { children: ReactNode }
): JSX.Element {
  const { question, children } = props;
  const { warning, action, message } = outdatedWords(useTrans());
  return (
    <>
      <p className="jp-sidecell-caution">{warning}</p>
      <div className="jp-sidecell-actions">
        <ActionButton
          primary
          onClick={() => question.answer({ choice: 'reject', reason: message })}
        >
          {action}
        </ActionButton>
        {children}
      </div>
    </>
  );
}

function AllowForTask({ question }: Of<'approval'>): JSX.Element {
  const trans = useTrans();
  const labels = effectLabels(trans);
  return (
    <ActionButton
      title={[
        trans.__('Approve, and do not ask again in this task to:'),
        ...question.effects.map(effect => labels[effect].description)
      ].join('\n')}
      onClick={() => question.answer({ choice: 'allow-for-task' })}
    >
      {trans.__('Allow for this task')}
    </ActionButton>
  );
}

function Followup({ question }: Of<'followup'>): JSX.Element {
  const trans = useTrans();
  const { suggestions } = question;
  return (
    <div className="jp-sidecell-choices">
      {suggestions.map((suggestion, index) => (
        <ActionButton key={index} onClick={() => question.answer(suggestion)}>
          {suggestion}
        </ActionButton>
      ))}
      <p className="jp-sidecell-hint">
        {suggestions.length > 0
          ? trans.__('Or type your own answer below.')
          : trans.__('Type your answer below.')}
      </p>
    </div>
  );
}

function Slow({ question }: Of<'slow'>): JSX.Element {
  const trans = useTrans();
  return (
    <>
      <p>{trans.__('This is taking a while.')}</p>
      <div className="jp-sidecell-actions">
        <ActionButton primary onClick={() => question.answer('wait')}>
          {trans.__('Keep waiting')}
        </ActionButton>
        <ActionButton onClick={() => question.answer('interrupt')}>
          {trans.__('Interrupt')}
        </ActionButton>
        <ActionButton onClick={() => question.answer('go-on')}>
          {trans.__('Go on with the output so far')}
        </ActionButton>
      </div>
    </>
  );
}
