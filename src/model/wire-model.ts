import { ToolCall, Usage } from '../task/message';
import { untilAborted } from '../base/abort';
import { Translation } from '../base/translation';
import { withJsonRead } from './chat/plain-schema';
import { Endpoint } from './endpoint';
import { EndpointError, noNativeTools, sortFault } from './faults';
import { bodyIn, firstForm, Form, Remedy, remedyFor, withQuirks } from './form';
import { Model, ModelError, ModelEvent, ModelRequest } from './model';
import { costOf } from './prices';
import { replayScope } from './profile';
import { UnusableReply } from './retry';
import { withoutRunaway } from './runaway';
import { send } from './send';
import { startOver } from './start-over';
import { callsInText } from './text-calls';
import { withUnopenedReasoning } from './unopened-reasoning';
import { Counts, WireReply } from './wire';

/** The share of the window from which a cut reply is put down to a full window. */
const FULL = 0.95;

/** Reasoning used up an output limit that was meant for the answer. */
class NoRoomToThink extends Error {}

/** A model behind any of the wire formats. */
export class WireModel implements Model {
  /** Only a form that has worked is kept. */
  private form: Form;
  private takesTools = false;

  constructor(private readonly endpoint: Endpoint) {
    this.form = firstForm(endpoint);
  }

  body(request: ModelRequest): unknown {
    return bodyIn(this.form, request, this.endpoint);
  }

  stream(
    request: ModelRequest,
    signal: AbortSignal
  ): AsyncIterable<ModelEvent> {
    return this.streamIn(this.form, request, signal);
  }

  private async *streamIn(
    form: Form,
    request: ModelRequest,
    signal: AbortSignal
  ): AsyncGenerator<ModelEvent> {
    const { trans } = this.endpoint;
    try {
      for await (const event of this.attempt(form, request, signal)) {
        signal.throwIfAborted();
        yield event;
      }
      signal.throwIfAborted();
      this.form = withQuirks(form, { affordableCap: undefined });
    } catch (error) {
      signal.throwIfAborted();
      const remedy = await this.remedyOrThrow(error, form, request);
      const cause = trans.__('The endpoint wants the request in another form.');
      yield { type: 'retry', at: Date.now(), attempt: 1, cause };
      yield* this.streamIn(remedy.form, request, signal);
      if (remedy.notice) {
        yield { type: 'notice', text: remedy.notice };
      }
    }
  }

  private async remedyOrThrow(
    error: unknown,
    form: Form,
    request: ModelRequest
  ): Promise<Remedy> {
    const { endpoint } = this;
    if (error instanceof NoRoomToThink) {
      return { form: withQuirks(form, { thinksFirst: true }) };
    }
    if (!(error instanceof EndpointError)) {
      throw error;
    }
    const untried = request.tools.length > 0 && !this.takesTools;
    const fault = sortFault(error, untried, endpoint.trans);
    const remedy =
      fault.kind !== 'overflow' &&
      (await remedyFor(error, form, request, endpoint));
    if (!remedy) {
      throw fault;
    }
    return remedy;
  }

  private async *attempt(
    form: Form,
    request: ModelRequest,
    signal: AbortSignal
  ): AsyncGenerator<ModelEvent> {
    const { profile, trans } = this.endpoint;
    const body = bodyIn(form, request, this.endpoint);
    const reply = form.wire.reply(callIds(request), body);
    const events = read(reply, send(form.wire, body, this.endpoint, signal));
    const said = yield* collected(
      withUnopenedReasoning(withoutRunaway(events, reply, trans))
    );
    const usage =
      reply.usage && (await untilAborted(this.priced(reply.usage), signal));
    const spent: ModelEvent[] = usage ? [{ type: 'usage', usage }] : [];
    yield* spent;
    const shortened =
      request.sampling && !profile.maxOutput && !form.quirks.thinksFirst;
    if (reply.ending === 'cut' && said.reasoning && shortened) {
      throw new NoRoomToThink();
    }
    requireWhole(reply, this.endpoint);
    this.takesTools ||= request.tools.length > 0;
    const { calls: given, replay: fields } = reply.finish();
    const calls = form.quirks.needsPlainSchemas
      ? given.map(call => withJsonRead(call, request.tools))
      : given;
    if (request.tools.length > 0 && calls.length === 0) {
      calls.push(...(yield* callsWrittenIn(said, request, trans)));
      // Starting over has made the usage void as well.
      yield* calls.length > 0 ? spent : [];
    }
    if (fields) {
      const endpoint = replayScope(profile);
      yield { type: 'replay', replay: { endpoint, fields } };
    }
    yield* calls.map((call): ModelEvent => ({ type: 'call', call }));
  }

  private async priced(counts: Counts): Promise<Usage> {
    const { profile, selfHosted } = this.endpoint;
    const { input, output, cached } = counts;
    const cost =
      counts.cost ?? (selfHosted ? undefined : await costOf(counts, profile));
    return { input, output, cached, cost };
  }
}

async function* read(
  reply: WireReply,
  events: AsyncIterable<unknown>
): AsyncGenerator<ModelEvent> {
  try {
    for await (const event of events) {
      yield* reply.push(event);
    }
  } catch (error) {
    // A connection that breaks after the finish has lost only the usage.
    if (!reply.ending || error instanceof EndpointError) {
      throw error;
    }
  }
  yield* reply.flush?.() ?? [];
}

interface Said {
  text: string;
  reasoning: string;
}

/** Passes the events on, and returns what they have said. */
async function* collected(
  events: AsyncIterable<ModelEvent>
): AsyncGenerator<ModelEvent, Said> {
  let said = { text: '', reasoning: '' };
  for await (const event of events) {
    if (event.type === 'retry') {
      said = { text: '', reasoning: '' };
    } else if (event.type === 'text' || event.type === 'reasoning') {
      said[event.type] += event.text;
    }
    yield event;
  }
  return said;
}

/** Takes the calls out of a reply's text, and returns them. */
function* callsWrittenIn(
  { text, reasoning }: Said,
  request: ModelRequest,
  trans: Translation
): Generator<ModelEvent, ToolCall[]> {
  const found = callsInText(text, request);
  if (found.kind === 'unreadable') {
    const cause = trans.__('A tool call arrived as plain text.');
    throw new ModelError('no-native-tools', `${cause} ${noNativeTools(trans)}`);
  }
  if (found.kind === 'none') {
    return [];
  }
  yield* startOver(reasoning, found.text);
  return found.calls;
}

function requireWhole(
  { ending = 'broken', usage }: WireReply,
  { trans, contextWindow }: Endpoint
): void {
  const filled = usage && usage.input + usage.output >= contextWindow * FULL;
  switch (ending === 'cut' && filled ? 'full' : ending) {
    case 'whole':
      return;
    case 'broken':
      throw new ModelError(
        'passing',
        trans.__('The reply broke off before its end.')
      );
    case 'malformed':
      throw new UnusableReply(
        trans.__('The model wrote a tool call that its server could not read.')
      );
    case 'full':
      throw new ModelError(
        'overflow',
        trans.__(
          'The reply was cut off because the context window is full. Start a new task, or give the model a larger window.'
        )
      );
    case 'cut':
      throw new ModelError(
        'other',
        trans.__(
          "The reply was cut off at the output limit, so nothing in it was run. Ask for smaller steps, or raise the profile's output limit."
        )
      );
    case 'filtered':
      throw new ModelError(
        'other',
        trans.__(
          "The provider's content filter stopped the reply. Reword the request, or choose another model."
        )
      );
  }
}

function callIds({ messages }: ModelRequest): Set<string> {
  return new Set(
    messages.flatMap(message =>
      message.role === 'assistant' ? message.calls.map(({ id }) => id) : []
    )
  );
}
