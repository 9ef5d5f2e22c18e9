import { dataText } from '../../task/data-text';
import { CallView } from '../../task/entry';
import { OpenCall } from '../../task/state';
import { Control, Proposal, Tool } from '../../tools/tool';
import { untilAborted } from '../../base/abort';
import { applyChanges, checkChanges } from '../../workspace/apply';
import { cutMiddle } from '../../base/budget';
import { messageOf, Refusal } from '../../base/errors';
import { firstLine } from '../../base/plain-text';
import { DataDiff } from '../../notebook/kernel-undo';
import { CallSetup } from '../request-setup';
import { Paused, TurnContext } from '../turn-context';
import { deliverable } from '../turn-mode';
import { Recorder } from './undo-recorder';
import { storeSavedCells, cellsDisplacedBy } from '../../undo/saved-cells';
import { approve } from './approval';
import { argumentsOf } from './arguments';
import { closeOpenCalls, NOT_RUN, skipOpenCalls } from './close';
import { controlFor } from './control';
import { prepare } from './prepare';
import { CallEnd, endOf, marksOf, maskedText, resultBudget } from './result';
import { checkRights, toolNamed } from './rights';
import { fateAfterStop, logLateEnd } from './stopping';

/** What the data changes may add to a result. They are cut apart from it, to leave its own cut intact. */
const DATA_SHARE = 0.06;
const LOST =
  'The call has ended, but its result is lost. Check the notebook before you repeat it.';
const MESSAGE_WAITS =
  'the user has sent a message, which you should read first';
const HELD_BACK: CallEnd = {
  status: 'skipped',
  text: `Skipped, because ${MESSAGE_WAITS}.`
};

/** Gives each open call its result, in order. After one that does not succeed, the rest are skipped. */
export async function answerOpenCalls(turn: TurnContext): Promise<void> {
  const { activity, host, log, signal } = turn;
  if (log.state.openCalls[0]?.stage === 'started') {
    closeOpenCalls(log);
  }
  for (let open; (open = log.state.openCalls[0]);) {
    signal.throwIfAborted();
    const { id: callId, name } = open.call;
    activity.enter({ name: 'calling', callId });
    const began = Date.now();
    const setup = await turn.callSetup();
    const recorder = new Recorder(turn);
    const { alone, ...end } = await answer(open, setup, turn, recorder);
    const budget = resultBudget(setup.connection.contextWindow);
    log.add({
      type: 'tool-ended',
      callId,
      ...(await fitted(end, recorder.finish(), budget, turn))
    });
    const { run } = activity.progress;
    if (run && end.status === 'running') {
      void logLateEnd(log, callId, run);
    }
    host.record(`${name}: ${end.status} after ${Date.now() - began} ms.`);
    if (end.status !== 'ok' && !alone) {
      const held = deliverable(turn.inbox, log).length > 0;
      skipOpenCalls(
        log,
        held ? MESSAGE_WAITS : 'an earlier call did not succeed'
      );
    } else if (end.completion !== undefined) {
      skipOpenCalls(log, 'you had presented the result');
    }
  }
}

/** An end within the budget and without keys. What cannot be checked for them is withheld. */
async function fitted(
  result: CallEnd,
  comparing: Promise<DataDiff | undefined>,
  budget: number,
  turn: TurnContext
): Promise<CallEnd> {
  // The server masks the text while the kernel compares the data.
  const masking = maskedText(result.text, budget, turn);
  masking.catch(() => undefined);
  const end = { ...result, diff: await comparing };
  try {
    const texts = await Promise.all([
      masking,
      end.diff &&
        maskedText(dataText(end.diff), Math.ceil(budget * DATA_SHARE), turn)
    ]);
    return { ...end, text: texts.filter(Boolean).join('\n') };
  } catch {
    if (['stopped', 'running', 'ran-on'].includes(end.status)) {
      return { ...end, text: firstLine(end.text, budget) };
    }
    // An answer or a subtask's result comes from the user or the model, and not from the machine.
    return (end.said ?? turn.log.state.openCalls[0]?.child)
      ? { ...end, text: cutMiddle(end.text, budget) }
      : {
          ...end,
          status: 'unknown',
          text: LOST,
          marks: undefined,
          files: undefined
        };
  }
}

/** The one pipeline: validate, prepare, check, ask, log, apply, run. */
async function answer(
  open: OpenCall,
  setup: CallSetup,
  turn: TurnContext,
  recorder: Recorder
): Promise<CallEnd & { alone?: boolean }> {
  const { host, workspace } = turn;
  const { call } = open;
  try {
    if (open.child) {
      return await endOf(await turn.delegate(), turn);
    }
    if (isHeldBack(open, turn)) {
      return HELD_BACK;
    }
    // The name of a call that could not be read may be no tool's.
    if (call.fault) {
      throw new Refusal(call.fault);
    }
    const tool = toolNamed(call.name, setup, host.tools);
    let proposal = await prepare(tool, argumentsOf(call, tool), setup, turn);
    const { title, changes = [], code, detail, cell } = proposal;
    const view: CallView = {
      callId: call.id,
      title,
      changes,
      code,
      detail,
      cell
    };
    checkRights(proposal, setup, workspace.path);
    await checkChanges(workspace, changes);
    if (isHeldBack(open, turn)) {
      return HELD_BACK;
    }
    let note = '';
    if (open.stage !== 'waiting') {
      const decision = await approve(turn, tool, proposal, view);
      if (decision.choice === 'reject') {
        const { reason, alone } = decision;
        return { ...rejection(reason.trim(), decision.proposal), alone };
      }
      ({ proposal, note } = decision);
      // The user may have changed the mode while deciding.
      const now = await turn.callSetup();
      checkRights(proposal, now, workspace.path);
      toolNamed(call.name, now, host.tools);
      await logStart(decision.view, tool, proposal, turn);
    }
    await storeStart(call.id, turn);
    const control = controlFor(turn, call.id, recorder);
    const end = await carryOut(proposal, control, turn);
    return end.applied ? { ...end, text: note + end.text } : end;
  } catch (error) {
    if (error instanceof Refusal) {
      return { status: 'error', text: error.message };
    }
    throw error;
  }
}

/** A waiting message may countermand a call, so it goes before any that the user has not been asked about. */
function isHeldBack({ stage }: OpenCall, { inbox, log }: TurnContext): boolean {
  return stage === 'new' && deliverable(inbox, log).length > 0;
}

/** A call starts only once all that undo needs of it is safe. */
async function logStart(
  view: CallView,
  { waits }: Tool,
  { outside, writes = [] }: Proposal,
  { log, signal, workspace }: TurnContext
): Promise<void> {
  const savedCells = await cellsDisplacedBy(view.changes, workspace);
  log.add({
    type: 'tool-started',
    ...view,
    waits,
    stored: await untilAborted(storeSavedCells(log, savedCells), signal),
    outside: outside || writes.length > 0 || undefined
  });
}

/** Nothing is done that the stored log does not know of. */
async function storeStart(
  callId: string,
  { log, signal }: TurnContext
): Promise<void> {
  try {
    await untilAborted(log.saved(), signal);
  } catch (error) {
    log.add({ type: 'tool-ended', callId, status: 'skipped', text: NOT_RUN });
    throw error;
  }
}

/** Applies and runs a proposal. Whatever goes wrong, the end says whether its changes were written. */
async function carryOut(
  proposal: Proposal,
  control: Control,
  turn: TurnContext
): Promise<CallEnd> {
  const { log, signal, workspace } = turn;
  const { changes = [] } = proposal;
  let written: Pick<CallEnd, 'applied' | 'marks'> = {};
  try {
    signal.throwIfAborted();
    const notes = await applyChanges(workspace, changes);
    notes.forEach(text => log.add({ type: 'notice', text }));
    if (changes.length > 0) {
      written = { applied: true, marks: await marksOf(changes, workspace) };
    }
    const running = proposal.run(control);
    // What only waits stops by itself, and a subtask has to log that first.
    const waits = log.state.openCalls[0]?.stage === 'waiting';
    const end = await endOf(
      await (waits ? running : untilAborted(running, signal)),
      turn
    );
    const marks = [...(written.marks ?? []), ...(end.marks ?? [])];
    const text = [end.text, ...notes].join('\n');
    return {
      ...end,
      ...written,
      text,
      marks: marks.length > 0 ? marks : undefined
    };
  } catch (error) {
    if (error instanceof Paused || log.state.openCalls[0]?.child) {
      throw error;
    }
    const made = written.applied ? ' Its changes had been made.' : '';
    if (!signal.aborted) {
      return { ...written, status: 'error', text: messageOf(error) + made };
    }
    const { progress } = turn.activity;
    const { status, text } = await fateAfterStop(proposal, progress);
    const account = `The user stopped this call.${made} ${text}`.trim();
    return {
      ...written,
      status,
      text: [account, progress.output].filter(Boolean).join('\n')
    };
  }
}

function rejection(reason: string, { ifRejected }: Proposal): CallEnd {
  const advice =
    ifRejected ??
    (reason ? '' : 'Do not repeat it; ask what they want if that is unclear.');
  const text = [
    reason
      ? `The user rejected this call, and said: ${reason}`
      : 'The user rejected this call.',
    advice
  ];
  return {
    status: 'rejected',
    text: text.join('\n').trim(),
    said: reason || undefined
  };
}
