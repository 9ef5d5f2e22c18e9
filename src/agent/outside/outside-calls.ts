import { messageOf } from '../../base/errors';
import { Queue } from '../../base/queue';
import { OutsideAgent, TaskEntry, TurnEnd } from '../../task/entry';
import { undoNotice } from '../../task/undo-notice';
import { maskSecrets } from '../../privacy/secrets';
import { Inbox } from '../inbox';
import { rulesText } from '../policy';
import { TurnContext } from '../turn-context';
import { answerOutsideCall } from './answer';
import { failure, IN_SIDEBAR, OutsideCall, OutsideResult } from './call';

/** MCP does not say when the user has spoken, so a pause this long begins a new turn. */
const PAUSE_MS = 60_000;

const BUSY =
  "Sidecell's own agent is working in this notebook, so nothing was done. Try again when it has finished.";

const ENDED = 'The user has ended this turn, so nothing was done.';

/** Runs `work` as a turn. Undefined if another turn is running. */
type StartTurn = (
  work: (turn: TurnContext) => Promise<TurnEnd>
) => Promise<TurnEnd> | undefined;

/** The calls that outside agents make in one conversation. They are answered one at a time. */
export class OutsideCalls {
  private readonly queue = new Queue();
  /** The running turn of an agent in the sidebar. */
  private sidebar: { session: string; turn: TurnContext } | undefined;
  /** How far the log had got when a session was last answered. */
  private readonly told = new Map<string, number>();

  constructor(private readonly startTurn: StartTurn) {}

  /** Never rejects. `cancelled` withdraws the call, or interrupts its code. */
  call(call: OutsideCall, cancelled: AbortSignal): Promise<OutsideResult> {
    return this.inOrder(() => {
      cancelled.throwIfAborted();
      const { session } = call.agent;
      if (!session.startsWith(IN_SIDEBAR)) {
        return this.answerInOwnTurn(call, cancelled);
      }
      const turn = this.sidebar?.session === session && this.sidebar.turn;
      return turn && !turn.signal.aborted
        ? this.answer(call, turn, cancelled)
        : failure(ENDED);
    }).catch((error: unknown) => failure(maskSecrets(messageOf(error))));
  }

  /** Answers a session's calls as a part of a running turn, for as long as `work` takes. */
  async during<T>(
    turn: TurnContext,
    session: string,
    work: () => Promise<T>
  ): Promise<T> {
    this.sidebar = { session, turn };
    try {
      return await work();
    } finally {
      await this.inOrder(() => (this.sidebar = undefined));
    }
  }

  /** Does `work` between two calls. */
  inOrder<T>(work: () => T | Promise<T>): Promise<T> {
    return this.queue.add(work);
  }

  private async answerInOwnTurn(
    call: OutsideCall,
    cancelled: AbortSignal
  ): Promise<OutsideResult> {
    let result: OutsideResult | undefined;
    const end = await this.startTurn(async turn => {
      const { host, log, signal } = turn;
      if (beginsTurn(call.agent, log.entries)) {
        const text = host.trans.__('Calls from %1', call.agent.name);
        log.add({ type: 'user', text, agent: call.agent });
      }
      let end: TurnEnd = { status: 'done', text: '' };
      try {
        // What the user types is not for this agent, so it holds no call back.
        const inbox = new Inbox();
        result = await this.answer(call, { ...turn, inbox }, cancelled);
        result.texts.push(...this.newsFor(call.agent, turn).map(maskSecrets));
      } catch (error) {
        end = { status: 'error', text: messageOf(error) };
      }
      if (signal.aborted || cancelled.aborted) {
        end = { status: 'stopped', text: host.trans.__('Stopped.') };
      }
      log.add({ type: 'turn-ended', ...end });
      return end;
    });
    return result ?? failure(maskSecrets(end?.text ?? BUSY));
  }

  private async answer(
    call: OutsideCall,
    turn: TurnContext,
    cancelled: AbortSignal
  ): Promise<OutsideResult> {
    const { activity } = turn;
    const { phase } = activity;
    const interrupt = (): void => activity.progress.run?.interrupt();
    cancelled.addEventListener('abort', interrupt);
    try {
      const signal = AbortSignal.any([turn.signal, cancelled]);
      return await answerOutsideCall(call, { ...turn, signal });
    } finally {
      cancelled.removeEventListener('abort', interrupt);
      activity.enter(phase);
    }
  }

  /** The administrator's rules at first, and then what the user has undone since the last call. */
  private newsFor({ session }: OutsideAgent, turn: TurnContext): string[] {
    const { host, log } = turn;
    const since = this.told.get(session);
    this.told.set(session, log.length);
    const news =
      since === undefined
        ? [rulesText(host.policy())]
        : log.everything
            .slice(since)
            .filter(entry => entry.type === 'reverted')
            .map(undoNotice);
    return news.filter(Boolean);
  }
}

/** An agent's calls in close succession are one turn, which is reviewed and undone together. */
function beginsTurn(
  { session }: OutsideAgent,
  entries: readonly TaskEntry[]
): boolean {
  const message = entries.findLast(entry => entry.type === 'user');
  const last = entries.findLast(
    ({ type }) => type === 'turn-ended' || type === 'reverted'
  );
  return (
    message?.agent?.session !== session ||
    last?.type !== 'turn-ended' ||
    Date.now() - last.time > PAUSE_MS
  );
}
