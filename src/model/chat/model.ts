import { Usage } from '../../task/message';
import { untilAborted } from '../../workspace/abort';
import { holdsCallMarkup } from '../call-markup';
import { Endpoint } from '../endpoint';
import { EndpointError, noNativeTools, sortFault } from '../faults';
import { Model, ModelError, ModelEvent, ModelRequest } from '../model';
import { costOf } from '../prices';
import { replayScope } from '../profile';
import { Quirks, quirksOf, quirksShownBy } from '../quirks';
import { chatBody } from './body';
import { ChatReply } from './reply';
import { send } from './send';

/** The share of the window from which a cut reply is put down to a full window. */
const FULL = 0.95;

/** A model behind the Chat Completions API. */
export class ChatModel implements Model {
  private quirks: Quirks;
  private takesTools = false;

  constructor(private readonly endpoint: Endpoint) {
    this.quirks = {
      ...quirksOf(endpoint.profile.provider),
      ...(!endpoint.vision && { refusesImages: true })
    };
  }

  body(request: ModelRequest): ReturnType<typeof chatBody> {
    return chatBody(request, this.endpoint.profile, this.quirks);
  }

  async *stream(
    request: ModelRequest,
    signal: AbortSignal
  ): AsyncGenerator<ModelEvent> {
    const { trans } = this.endpoint;
    const before = this.quirks;
    try {
      for await (const event of this.attempt(request, signal)) {
        signal.throwIfAborted();
        yield event;
      }
      signal.throwIfAborted();
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof EndpointError)) {
        throw error;
      }
      const untried = request.tools.length > 0 && !this.takesTools;
      const fault = sortFault(error, untried, trans);
      const quirk = fault.kind !== 'overflow' && this.remedy(error, request);
      if (!quirk) {
        throw fault;
      }
      const cause =
        quirk === 'refusesImages'
          ? trans.__('The model refused an image, so images are left out.')
          : trans.__('The endpoint wants the request in another form.');
      yield { type: 'retry', at: Date.now(), attempt: 1, cause };
      this.quirks = { ...before, [quirk]: true };
      try {
        yield* this.stream(request, signal);
      } catch (second) {
        // It did not help, so the next request should not be the worse for it.
        this.quirks = before;
        throw second;
      }
    }
  }

  /** A quirk that the refusal points to, and that would change this request. */
  private remedy(
    { status, body }: EndpointError,
    request: ModelRequest
  ): keyof Quirks | undefined {
    if (status === 401 || status === 429) {
      return undefined;
    }
    const { profile } = this.endpoint;
    const sent = JSON.stringify(this.body(request));
    return quirksShownBy(body).find(quirk => {
      const quirks = { ...this.quirks, [quirk]: true };
      return JSON.stringify(chatBody(request, profile, quirks)) !== sent;
    });
  }

  private async *attempt(
    request: ModelRequest,
    signal: AbortSignal
  ): AsyncGenerator<ModelEvent> {
    const { profile, trans } = this.endpoint;
    const reply = new ChatReply(callIds(request));
    let text = '';
    for await (const event of this.read(reply, request, signal)) {
      text += event.type === 'text' ? event.text : '';
      yield event;
    }
    if (reply.usage) {
      const usage = await untilAborted(this.priced(reply.usage), signal);
      yield { type: 'usage', usage };
    }
    this.requireWhole(reply);
    this.takesTools ||= request.tools.length > 0;
    const { calls, replay: fields } = reply.finish();
    const expectsCalls = request.tools.length > 0 && calls.length === 0;
    if (expectsCalls && holdsCallMarkup(text, request.tools)) {
      const cause = trans.__('A tool call arrived as plain text.');
      const message = `${cause} ${noNativeTools(trans)}`;
      throw new ModelError('no-native-tools', message);
    }
    if (fields) {
      const endpoint = replayScope(profile);
      yield { type: 'replay', replay: { endpoint, fields } };
    }
    yield* calls.map((call): ModelEvent => ({ type: 'call', call }));
  }

  private async *read(
    reply: ChatReply,
    request: ModelRequest,
    signal: AbortSignal
  ): AsyncGenerator<ModelEvent> {
    const chunks = send(this.body(request), this.endpoint, signal);
    try {
      for await (const chunk of chunks) {
        yield* reply.push(chunk);
      }
    } catch (error) {
      // A connection that breaks after the finish has lost only the usage.
      if (!reply.finishReason || error instanceof EndpointError) {
        throw error;
      }
    }
    yield* reply.flush();
  }

  private requireWhole({ finishReason, usage }: ChatReply): void {
    const { trans, contextWindow } = this.endpoint;
    switch (finishReason) {
      case undefined:
      case 'error':
      case 'abort':
      case 'insufficient_system_resource':
        throw new ModelError(
          'passing',
          trans.__('The reply broke off before its end.')
        );
      case 'length':
      case 'model_length':
      case 'max_tokens':
        throw usage && usage.input + usage.output >= contextWindow * FULL
          ? new ModelError(
              'overflow',
              trans.__(
                'The reply was cut off because the context window is full. Start a new task, or give the model a larger window.'
              )
            )
          : new ModelError(
              'other',
              trans.__(
                "The reply was cut off at the model's output limit, so nothing in it was run. Ask for smaller steps."
              )
            );
      case 'content_filter':
        throw new ModelError(
          'other',
          trans.__(
            "The provider's content filter stopped the reply. Reword the request, or choose another model."
          )
        );
    }
  }

  private async priced(usage: Usage): Promise<Usage> {
    const { profile, selfHosted } = this.endpoint;
    return usage.cost !== undefined || selfHosted
      ? usage
      : { ...usage, cost: await costOf(usage, profile) };
  }
}

function callIds({ messages }: ModelRequest): Set<string> {
  return new Set(
    messages.flatMap(message =>
      message.role === 'assistant' ? message.calls.map(({ id }) => id) : []
    )
  );
}
