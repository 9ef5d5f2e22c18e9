import {
  checkIcon,
  circleEmptyIcon,
  classes,
  closeIcon,
  errorIcon,
  infoIcon,
  runIcon
} from '@jupyterlab/ui-components';
import React, { memo, useEffect, useState, useSyncExternalStore } from 'react';
import { Question } from '../../agent/activity';
import { Cell } from '../../notebook/cell';
import { CallStatus, CallView } from '../../task/entry';
import { CallRow } from '../../task/rows';
import { Progress } from '../../tools/tool';
import { Icon } from '../controls/buttons';
import { pauseIcon } from '../icons';
import { callStatusLabels } from '../labels';
import { useChat } from '../services';
import { useTrans } from '../translation';
import { useObservable } from '../use-observable';
import { DataChanges } from '../undo/data-changes';
import { StepUndo } from '../undo/buttons';
import { FindingsView } from '../verify/findings-view';
import { CallBody } from './call-body';
import { CallOutcome, CellLink } from './call-outcome';
import { phraseOf } from './call-phrase';
import { subjectOf, wasRefused } from './call-words';
import { expectedOf } from './expected-call';
import { QuestionForm } from './questions';

interface Props extends Omit<CallRow, 'type'> {
  /** Present while the agent is working on this call. */
  progress?: Progress;
  question?: Question;
}

const ICONS: Record<CallStatus, typeof checkIcon> = {
  ok: checkIcon,
  error: errorIcon,
  rejected: closeIcon,
  skipped: circleEmptyIcon,
  stopped: pauseIcon,
  running: runIcon,
  'ran-on': checkIcon,
  unfinished: pauseIcon,
  unknown: errorIcon
};

/**
 * A call's card. It is open while the call runs or waits for the user, and then folds to
 * one line.
 */
export const CallCard = memo(function CallCard(props: Props) {
  const { call, end, startedAt, child, progress, question } = props;
  const askedWith = useAskedWithEarlier(call);
  const { expected, cells } = useExpected(call, askedWith);
  const view =
    useAskedView(question) ?? props.view ?? (end ? undefined : expected);
  const trans = useTrans();
  const [chosen, setChosen] = useState<boolean>();
  const [cellLost, setCellLost] = useState(false);
  // A card that asks for approval stays open, so that nobody approves what they cannot see.
  const asking = (question ?? askedWith) !== undefined;
  const open = asking || (chosen ?? progress !== undefined);
  const title = view?.title ?? phraseOf(call, { trans }).title;
  const subject = open ? '' : subjectOf({ call, view }, title);
  const isNew = view?.changes.some(change => change.kind === 'insert');
  const cellExists = !isNew || (end ? end.applied : startedAt !== undefined);
  return (
    <div
      role="group"
      aria-label={title ?? call.name}
      data-status={
        wasRefused(props) ? 'refused' : (props.lateEnd ?? end)?.status
      }
      className={classes('jp-sidecell-call', {
        'jp-mod-open': open,
        'jp-mod-asking': question !== undefined
      })}
    >
      <div className="jp-sidecell-call-head">
        <button
          className="jp-sidecell-call-title"
          aria-expanded={open}
          disabled={asking}
          onClick={() => setChosen(!open)}
        >
          <Title {...props} view={view} title={title} />
        </button>
        {end && <StepUndo end={end} />}
        {view?.cell && cellExists && (
          <CellLink cell={view.cell} onResult={found => setCellLost(!found)} />
        )}
      </div>
      {subject && (
        <p className="jp-sidecell-call-subject" title={subject}>
          <code>{subject}</code>
        </p>
      )}
      {open && (
        <CallBody
          call={call}
          view={view}
          end={end}
          output={progress?.output}
          cells={cells}
        />
      )}
      {end?.findings && <FindingsView {...end.findings} />}
      {end?.diff && <DataChanges diff={end.diff} />}
      <CallOutcome view={view} end={end} child={child} open={open} />
      {cellLost && (
        <p className="jp-sidecell-hint" role="alert">
          {trans.__('This cell cannot be found in the notebook any more.')}
        </p>
      )}
      {question && <QuestionForm question={question} call={call} />}
    </div>
  );
});

/** The question on an earlier card whose "Approve all" would cover this call. */
function useAskedWithEarlier(call: CallRow['call']): Question | undefined {
  const { activity } = useChat().task;
  return useSyncExternalStore(activity.subscribe, () => {
    const { question } = activity;
    const covers =
      question?.kind === 'approval' && question.later?.includes(call);
    return covers ? question : undefined;
  });
}

interface Expectation {
  expected?: CallView;
  cells?: readonly Cell[];
}

/** A waiting call as it will look in its turn, going by the cells at the latest question. */
function useExpected(
  call: CallRow['call'],
  askedWith: Question | undefined
): Expectation {
  const { workspace } = useChat().task;
  const trans = useTrans();
  const [expectation, setExpectation] = useState<Expectation>({});
  useEffect(() => {
    if (askedWith) {
      workspace
        .notebook()
        .then(notebook => {
          const preview = expectedOf(call, notebook, trans);
          setExpectation({
            expected: preview && { callId: call.id, changes: [], ...preview },
            cells: notebook.cells()
          });
        })
        // Without the notebook, the card goes by the call's arguments.
        .catch(() => setExpectation({}));
    }
  }, [askedWith, call, trans, workspace]);
  return expectation;
}

/** The proposal awaiting approval, including the user's amendments and any private code. */
function useAskedView(question: Question | undefined): CallView | undefined {
  const asked = question?.kind === 'approval' ? question : undefined;
  useObservable(asked?.amendment);
  const view = asked?.amendment.view;
  return view && { ...view, code: asked.realCode ?? view.code };
}

/** A call that found warnings or other results gets no tick. */
function iconOf({ view, end, lateEnd }: Props): typeof checkIcon {
  if (wasRefused({ view, end })) {
    return closeIcon;
  }
  if (end?.status === 'ok' && end.findings) {
    return infoIcon;
  }
  return end ? ICONS[(lateEnd ?? end).status] : circleEmptyIcon;
}

function Title(props: Props & { title?: string }): JSX.Element {
  const { call, title, progress, question } = props;
  const end = props.lateEnd ?? props.end;
  const trans = useTrans();
  const status = wasRefused(props)
    ? trans.__('Not run')
    : end && callStatusLabels(trans)[end.status];
  const works = progress && (!question || question.kind === 'slow');
  return (
    <>
      {works ? (
        <span className="jp-sidecell-spinner" />
      ) : (
        <Icon icon={iconOf(props)} />
      )}
      <span>{title ?? <code>{call.name}</code>}</span>
      {end && (
        <span
          className={end.status === 'ok' ? 'jp-sr-only' : 'jp-sidecell-tag'}
        >
          {status}
        </span>
      )}
    </>
  );
}
