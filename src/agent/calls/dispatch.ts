import { CallView } from '../../task/entry';
import { OpenCall } from '../../task/state';
import { Control, Proposal, Tool } from '../../tools/tool';
import { untilAborted } from '../../base/abort';
import { applyChanges, checkChanges } from '../../workspace/apply';
import { messageOf, Refusal } from '../../base/errors';
import { join, wasWritten } from '../../tools/execute/join';
import { throwIfHandedOver } from '../driving/hand-over';
import { OwedRun, runOfOpenCall } from '../driving/kept-runs';
import { CallSetup } from '../request-setup';
import { Paused, TurnContext } from '../turn-context';
import { deliverable } from '../turn-mode';
import { Recorder } from './undo-recorder';
import { storeSavedCells, cellsDisplacedBy } from '../../undo/saved-cells';
import { approve } from './approval';
import { argumentsOf } from './arguments';
import { closeOpenCalls, NOT_RUN, skipOpenCalls } from './close';
import { controlFor } from './control';
import { fitted } from './fitted';
import { prepare, toolContext } from './prepare';
import { CallEnd, endOf, marksOf, resultBudget } from './result';
import { checkRights, Denial, toolNamed } from './rights';
import { fateAfterStop, followLeftCode } from './stopping';

const MESSAGE_WAITS =
  'the user has sent a message, which you should read first';
const HELD_BACK: CallEnd = {
  status: 'skipped',
  text: `Skipped, because ${MESSAGE_WAITS}.`
};

/** `alone`: the reply's other calls go on, even though this one has not succeeded. */
type Answer = CallEnd & { alone?: boolean };

/** Gives each open call its result, in order. After one that does not succeed, the rest are skipped. */
export async function answerOpenCalls(turn: TurnContext): Promise<void> {
  await finishStartedCall(turn, { goesOn: true });
  for (let open; (open = turn.log.state.openCalls[0]);) {
    const call = open;
    await endCall(open, turn, (setup, recorder) =>
      answer(call, setup, turn, recorder)
    );
  }
}

/** Ends a call that an earlier driver started, from the output that the server has kept. It never runs again. */
export async function finishStartedCall(
  turn: TurnContext,
  { goesOn }: { goesOn: boolean }
): Promise<void> {
  const { log, workspace } = turn;
  const [open] = log.state.openCalls;
  if (open?.stage !== 'started') {
    return;
  }
  const owed = await runOfOpenCall(log, workspace);
  if (owed) {
    await endCall(open, turn, (setup, recorder) =>
      rejoin(owed, goesOn, setup, turn, recorder)
    );
  } else {
    closeOpenCalls(log);
  }
}

async function endCall(
  { call: { id: callId, name } }: OpenCall,
  turn: TurnContext,
  work: (setup: CallSetup, recorder: Recorder) => Promise<Answer>
): Promise<void> {
  const { activity, host, log, signal } = turn;
  signal.throwIfAborted();
  activity.enter({ name: 'calling', callId });
  const began = Date.now();
  const setup = await turn.callSetup();
  const recorder = new Recorder(turn);
  const { alone, ...end } = await work(setup, recorder);
  const budget = resultBudget(setup.connection.contextWindow);
  log.add({
    type: 'tool-ended',
    callId,
    ...(await fitted(end, recorder.finish(), budget, turn))
  });
  followLeftCode(callId, end.status, turn);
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

/** A call's changes are written before its code is sent, so only the code is left to wait for. */
async function rejoin(
  { kept, notebook, row }: OwedRun,
  goesOn: boolean,
  setup: CallSetup,
  turn: TurnContext,
  recorder: Recorder
): Promise<CallEnd> {
  const { title = '', code, changes = [], batch } = row.view ?? {};
  const sent = { run: kept.join(), notebook, cellId: kept.cellId };
  const context = toolContext(setup, turn);
  const written = await marksOf(changes, turn.workspace);
  await recorder.resume();
  const end = await carryOut(
    {
      title,
      code,
      run: it => join(sent, context, it, { changes, batch, goesOn })
    },
    controlFor(turn, row.call.id, recorder),
    turn
  );
  const marks = written.filter(mark => wasWritten(mark, changes));
  return {
    ...end,
    applied: changes.length > 0 || undefined,
    marks: [...marks, ...(end.marks ?? [])]
  };
}

/** The one pipeline: validate, prepare, check, ask, log, apply, run. */
async function answer(
  open: OpenCall,
  setup: CallSetup,
  turn: TurnContext,
  recorder: Recorder
): Promise<Answer> {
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
    const view = viewOf(proposal, call.id);
    checkRights(proposal, setup, workspace.path);
    await checkChanges(workspace, view.changes);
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
    const stored = storeStart(call.id, turn);
    // A failure shows when the cell is about to run.
    recorder.saveEarly(view).catch(() => undefined);
    await stored;
    const control = controlFor(turn, call.id, recorder);
    const end = await carryOut(proposal, control, turn);
    return end.applied ? { ...end, text: note + end.text } : end;
  } catch (error) {
    if (error instanceof Refusal) {
      const deniedBy = error instanceof Denial ? error.by : undefined;
      return { status: 'error', text: error.message, deniedBy };
    }
    throw error;
  }
}

function viewOf(
  { title, changes = [], code, codeCells = [], detail, cell }: Proposal,
  callId: string
): CallView {
  const batch =
    codeCells.length > 1 ? codeCells.map(({ id }) => id) : undefined;
  return { callId, title, changes, code, detail, cell, batch };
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
    throwIfHandedOver(signal);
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
