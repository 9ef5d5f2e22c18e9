import type { StopReason } from '@agentclientprotocol/sdk';
import { Conversation } from '../agent/conversation';
import { dataFilesFor } from '../agent/observe/data-files';
import { CallSetup } from '../agent/request-setup';
import { keepProfile } from '../agent/task-profile';
import { TurnContext } from '../agent/turn-context';
import { untilAborted } from '../base/abort';
import { newId } from '../notebook/cell-ids';
import { TurnEnd } from '../task/entry';
import { entriesFor, historyOf } from '../task/history';
import { AgentLink } from './agent';
import { requireConfinement } from './confinement';
import { answeredCount, briefingFor, promptFor } from './message';
import { MESSAGE_WAITS, Report } from './report';
import { KeptSession, Sessions } from './sessions';

/** Has outside agents answer a task's messages. */
export class OutsideAgents {
  private readonly sessions: Sessions;

  constructor(
    private readonly link: AgentLink,
    private readonly conversationOf: (notebook: string) => Promise<Conversation>
  ) {
    this.sessions = new Sessions(link);
  }

  /** Lets an agent work until it has answered. Undefined if it was cut short for a waiting message. */
  async prompt(id: string, turn: TurnContext): Promise<TurnEnd | undefined> {
    turn.activity.enter({ name: 'preparing' });
    keepProfile(turn.log, turn.host);
    const agent = await untilAborted(
      this.link.describe(id, turn.workspace.path),
      turn.signal
    );
    await requireConfinement(agent, turn);
    // That is where the calls of `sidecell mcp` arrive.
    const { outside: calls } = await untilAborted(
      this.conversationOf(turn.workspace.path),
      turn.signal
    );
    return this.sessions.use(agent, turn, async kept => {
      const setup = await logNews(turn);
      const briefing = briefingFor(agent, setup, turn);
      const report = new Report(agent, turn, calls);
      const reason = await calls.during(turn, kept.session.name, () =>
        send(briefing, kept, report, turn)
      );
      return reason && endAfter(reason, report.answer, turn);
    });
  }
}

/** Logs what comes with the message: the system, the data files and the notebook's changes. */
async function logNews(turn: TurnContext): Promise<CallSetup> {
  const { log, signal, watcher } = turn;
  const info = await watcher.systemInfo(signal);
  if (info !== log.state.system) {
    log.add({ type: 'system', info });
  }
  const setup = await turn.callSetup();
  const last = log.entries.findLast(({ type }) =>
    ['user', 'reminder', 'files-shown', 'reply'].includes(type)
  );
  if (last?.type === 'reply') {
    log.add({ type: 'reminder', text: '[The user asks you to go on.]' });
  } else if (last?.type === 'user') {
    const files = await dataFilesFor(last, turn, setup);
    if (files) {
      log.add(files);
    }
  }
  await watcher.observe(setup.connection, signal);
  return setup;
}

async function send(
  briefing: string,
  kept: KeptSession,
  report: Report,
  turn: TurnContext
): Promise<StopReason | undefined> {
  const { log } = turn;
  const signal = AbortSignal.any([turn.signal, report.signal]);
  const news = historyOf(entriesFor(undefined, log.entries)).slice(kept.told);
  const blocks = await untilAborted(
    promptFor(briefing === kept.briefing ? undefined : briefing, news, turn),
    signal
  );
  kept.briefing = briefing;
  try {
    return await kept.session.prompt(blocks, report, signal);
  } catch (error) {
    if (error !== MESSAGE_WAITS) {
      throw error;
    }
    return undefined;
  } finally {
    await report.finish();
    kept.told = answeredCount(historyOf(log.entries));
  }
}

function endAfter(
  reason: StopReason,
  answer: string,
  turn: TurnContext
): TurnEnd {
  const { trans } = turn.host;
  switch (reason) {
    case 'end_turn':
      if (turn.log.state.parent) {
        returnToParent(answer, turn);
      }
      return { status: 'done', text: answer };
    case 'refusal':
      return { status: 'error', text: trans.__('The agent refused to go on.') };
    case 'cancelled':
      return {
        status: 'stopped',
        text: trans.__('Stopped.'),
        remedy: 'continue'
      };
    default:
      return {
        status: 'stopped',
        text: trans.__('The agent paused at a limit of its own.'),
        remedy: 'continue'
      };
  }
}

/** An agent has no `attempt_completion`, so its last words are a subtask's result. */
function returnToParent(result: string, { host, log }: TurnContext): void {
  const id = newId(9);
  const call = {
    id,
    name: 'attempt_completion',
    arguments: JSON.stringify({ result })
  };
  const title = host.trans.__("Return the subtask's result");
  log.add({ type: 'reply', text: '', calls: [call], model: '' });
  log.add({ type: 'tool-started', callId: id, title, changes: [] });
  log.add({
    type: 'tool-ended',
    callId: id,
    status: 'ok',
    text: 'The result was presented.',
    completion: result
  });
}
