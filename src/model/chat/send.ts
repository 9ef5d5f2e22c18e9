import type OpenAI from 'openai';
import { messageOf } from '../../workspace/errors';
import { Endpoint } from '../endpoint';
import { EndpointError, wrongAddress } from '../faults';
import { isObject, parseJson } from '../json';
import { ModelError } from '../model';
import { Chunk, chunk } from './chunk';

/** The longest delay that a timer takes. The SDK has no way to say "none". */
const NO_TIMEOUT = 2 ** 31 - 1;

/** The chunks of one reply. Throws an `EndpointError` or a `ModelError`; an abort may just end it. */
export async function* send(
  body: OpenAI.ChatCompletionCreateParamsStreaming,
  endpoint: Endpoint,
  signal: AbortSignal
): AsyncGenerator<Chunk> {
  const { trans } = endpoint;
  let count = 0;
  try {
    for await (const event of events(body, endpoint, signal)) {
      count++;
      yield checked(event, endpoint);
    }
  } catch (error) {
    if (error instanceof ModelError || error instanceof EndpointError) {
      throw error;
    }
    if (isObject(error) && error.error) {
      throw EndpointError.inStream(error.error);
    }
    throw new ModelError(
      'passing',
      trans.__('The connection to the model broke: %1', messageOf(error))
    );
  }
  if (count === 0) {
    throw new ModelError('passing', trans.__('The endpoint sent no reply.'));
  }
}

async function* events(
  body: OpenAI.ChatCompletionCreateParamsStreaming,
  { transport, trans }: Endpoint,
  signal: AbortSignal
): AsyncGenerator<unknown> {
  const { OpenAI } = await import('openai');
  // The SDK drops error bodies of other shapes than OpenAI's, and rewraps what `fetch` throws.
  let failure: unknown;
  const client = new OpenAI({
    baseURL: transport.url,
    apiKey: 'added by the transport',
    defaultHeaders: { Authorization: null },
    dangerouslyAllowBrowser: true,
    logLevel: 'off',
    maxRetries: 0,
    timeout: NO_TIMEOUT,
    fetch: (url, init = {}) =>
      transport
        .fetch(url as string, init)
        .then(successful)
        .catch((error: unknown) => {
          failure = error;
          throw error;
        })
  });
  const { data, response } = await client.chat.completions
    .create(body, { signal })
    .withResponse()
    .catch((error: unknown) => {
      throw failure ?? error;
    });
  const type = response.headers.get('content-type') ?? '';
  if (!/json|html/.test(type)) {
    yield* data;
    return;
  }
  const whole = parseJson(await response.text());
  if (!isObject(whole) || !(whole.choices ?? whole.error)) {
    throw new ModelError('settings', wrongAddress(trans));
  }
  yield whole;
}

async function successful(response: Response): Promise<Response> {
  if (!response.ok) {
    const { status, headers } = response;
    throw new EndpointError(await response.text(), status, headers);
  }
  return response;
}

function checked(event: unknown, { trans }: Endpoint): Chunk {
  const { data } = chunk.safeParse(event);
  if (!data) {
    throw new ModelError(
      'other',
      trans.__(
        'The endpoint sent something that is not a Chat Completions reply: %1',
        JSON.stringify(event).slice(0, 200)
      )
    );
  }
  const error = data.error ?? data.x_groq?.error ?? data.choices?.[0]?.error;
  if (error) {
    throw EndpointError.inStream(error);
  }
  return data;
}
