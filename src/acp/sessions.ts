import { TurnContext } from '../agent/turn-context';
import { untilAborted } from '../base/abort';
import { AgentFacts, AgentLink } from './agent';
import type { Session } from './session';

const IDLE_MS = 30 * 60_000;

export interface KeptSession {
  readonly session: Session;
  /** Names the agent and the history that the session continues. */
  readonly continues: string;
  /** How many of the task's messages it has had. */
  told: number;
  briefing?: string;
  idle?: ReturnType<typeof setTimeout>;
}

/** At most one agent's process for each notebook. Any session can be replaced, as the log holds the task. */
export class Sessions {
  private readonly byNotebook = new Map<string, KeptSession>();

  constructor(private readonly link: AgentLink) {}

  async use<T>(
    agent: AgentFacts,
    turn: TurnContext,
    work: (kept: KeptSession) => Promise<T>
  ): Promise<T> {
    const kept = await this.find(agent, turn);
    clearTimeout(kept.idle);
    try {
      return await work(kept);
    } finally {
      kept.idle = setTimeout(() => kept.session.close(), IDLE_MS);
    }
  }

  private async find(
    agent: AgentFacts,
    { host, log, signal, workspace: { path } }: TurnContext
  ): Promise<KeptSession> {
    // An agent cannot forget what the user has taken back.
    const rewritten = log.everything.findLast(
      ({ type }) => type === 'rewound' || type === 'condensed'
    );
    const continues = [agent.id, log.id, rewritten?.index].join();
    const known = this.byNotebook.get(path);
    if (
      known?.continues === continues &&
      (await untilAborted(known.session.isReady(), signal))
    ) {
      return known;
    }
    clearTimeout(known?.idle);
    known?.session.close();
    const { Session } = await untilAborted(import('./session'), signal);
    const session = new Session(agent, this.link, host.trans);
    await session.start(signal);
    const kept = { session, continues, told: 0 };
    this.byNotebook.set(path, kept);
    return kept;
  }
}
