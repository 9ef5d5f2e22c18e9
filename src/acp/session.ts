import {
  AnyMessage,
  client,
  ClientConnection,
  ContentBlock,
  PROTOCOL_VERSION,
  RequestError,
  RequestPermissionOutcome,
  RequestPermissionRequest,
  SessionUpdate,
  StopReason
} from '@agentclientprotocol/sdk';
import { IN_SIDEBAR } from '../agent/outside/call';
import { untilAborted, within } from '../base/abort';
import { messageOf } from '../base/errors';
import { parseJson } from '../base/json';
import { Translation } from '../base/translation';
import { Channel, Incoming } from '../mcp/frames';
import { newId } from '../notebook/cell-ids';
import { AgentFacts, AgentLink } from './agent';

const START_MS = 120_000;
const CANCEL_MS = 5000;
const LOG_LINES = 8;
const LOGIN_NEEDED = RequestError.authRequired().code;

/** Who hears from the agent while it works on a prompt. */
export interface Listener {
  update(update: SessionUpdate): void;
  ask(request: RequestPermissionRequest): Promise<RequestPermissionOutcome>;
}

/** An agent's process with its one session, over the Agent Client Protocol. */
export class Session {
  /** What its calls through `sidecell mcp` are known by. */
  readonly name = IN_SIDEBAR + newId(32);
  private readonly channel: Channel;
  private readonly connection: ClientConnection;
  private id = '';
  private seesImages = false;
  private listener: Listener | undefined;
  private working: Promise<unknown> = Promise.resolve();
  private log: string[] = [];

  constructor(
    private readonly facts: AgentFacts,
    link: AgentLink,
    private readonly trans: Translation
  ) {
    const incoming = new TransformStream<AnyMessage, AnyMessage>();
    const writer = incoming.writable.getWriter();
    this.channel = link.open(facts.id, this.name, frame =>
      this.receive(frame, writer)
    );
    this.connection = client({ name: 'sidecell' })
      .onNotification('session/update', ({ params }) =>
        this.listener?.update(params.update)
      )
      .onRequest('session/request_permission', async ({ params }) => ({
        outcome: (await this.listener?.ask(params)) ?? { outcome: 'cancelled' }
      }))
      .connect({
        readable: incoming.readable,
        writable: new WritableStream({
          write: message => this.channel.send({ type: 'message', message })
        })
      });
  }

  async start(signal: AbortSignal): Promise<void> {
    try {
      const starting = this.explained(this.greet());
      if (!(await untilAborted(within(starting, START_MS), signal))) {
        const { trans, facts } = this;
        throw new Error(
          this.withLog(
            trans.__('%1 has started, but does not answer.', facts.name)
          )
        );
      }
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Whether it can take a prompt: its process lives, and has given up any that was cancelled. */
  async isReady(): Promise<boolean> {
    const isFree = this.working.then(() => !this.connection.signal.aborted);
    return (await within(isFree, CANCEL_MS)) === true;
  }

  /** After an abort the agent is told to stop, and `listener` hears no more. */
  async prompt(
    blocks: ContentBlock[],
    listener: Listener,
    signal: AbortSignal
  ): Promise<StopReason> {
    signal.throwIfAborted();
    const prompt = blocks.map(block =>
      block.type === 'image' && !this.seesImages ? UNSEEN : block
    );
    this.listener = listener;
    const answer = this.explained(
      this.connection.agent.request('session/prompt', {
        sessionId: this.id,
        prompt
      })
    );
    this.working = answer.catch(() => undefined);
    try {
      return (await untilAborted(answer, signal)).stopReason;
    } finally {
      this.listener = undefined;
      if (signal.aborted) {
        this.connection.agent
          .notify('session/cancel', { sessionId: this.id })
          .catch(() => this.close());
      }
    }
  }

  close(): void {
    this.connection.close();
    this.channel.close();
  }

  private async greet(): Promise<true> {
    const { agent } = this.connection;
    const { folder, meta, name, server } = this.facts;
    const { protocolVersion, agentCapabilities } = await agent.request(
      'initialize',
      { protocolVersion: PROTOCOL_VERSION }
    );
    if (protocolVersion !== PROTOCOL_VERSION) {
      throw new Error(
        this.trans.__(
          '%1 speaks version %2 of the Agent Client Protocol, and Sidecell version %3.',
          name,
          protocolVersion,
          PROTOCOL_VERSION
        )
      );
    }
    this.seesImages = agentCapabilities?.promptCapabilities?.image === true;
    ({ sessionId: this.id } = await agent.request('session/new', {
      cwd: folder,
      mcpServers: [
        { ...server, args: [...server.args, '--session', this.name] }
      ],
      _meta: meta
    }));
    return true;
  }

  private receive(
    frame: Incoming,
    writer: WritableStreamDefaultWriter<AnyMessage>
  ): void {
    if (frame.type === 'message') {
      const message = parseJson(frame.text);
      // The SDK checks each message, and takes no more once it is closed.
      if (message) {
        writer.write(message as AnyMessage).catch(() => undefined);
      }
    } else if (frame.type === 'log') {
      this.log = [...this.log, ...frame.lines].slice(-LOG_LINES);
    } else if (frame.type === 'closed') {
      const text = `${this.facts.name}: ${frame.reason}`;
      this.connection.close(new Error(this.withLog(text)));
      this.channel.close();
    }
  }

  /** Puts the agent's own errors in words for the user. */
  private async explained<T>(request: Promise<T>): Promise<T> {
    try {
      return await request;
    } catch (error) {
      if (!(error instanceof RequestError)) {
        throw error;
      }
      const { trans } = this;
      const { name, login } = this.facts;
      if (error.code !== LOGIN_NEEDED) {
        const data = error.data ? `\n${JSON.stringify(error.data)}` : '';
        throw new Error(`${name}: ${messageOf(error)}${data}`);
      }
      // An agent may read its credentials only as it starts.
      this.close();
      const advice = trans.__(
        '%1 is not logged in. Log in with its own program, in a terminal of this Jupyter server.',
        name
      );
      throw new Error(`${advice}\n${login}`.trim());
    }
  }

  private withLog(text: string): string {
    return [text, ...this.log].join('\n');
  }
}

const UNSEEN: ContentBlock = {
  type: 'text',
  text: '[The user attached an image, which you cannot see.]'
};
