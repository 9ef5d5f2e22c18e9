import { messageOf } from '../base/errors';
import { Endpoint } from './endpoint';
import { EndpointError, wrongAddress } from './faults';
import { isObject, parseJson } from '../base/json';
import { ModelError } from './model';
import { SdkOptions, Wire } from './wire';

/** The longest delay that a timer takes. The SDKs have no way to say "none". */
const NO_TIMEOUT = 2 ** 31 - 1;

/** The events of one reply. Throws an `EndpointError` or a `ModelError`; an abort may just end it. */
export async function* send(
  wire: Wire,
  body: unknown,
  endpoint: Endpoint,
  signal: AbortSignal
): AsyncGenerator<unknown> {
  const { trans } = endpoint;
  const silence = new Silence(endpoint);
  // A reader that leaves early must not leave the model writing.
  const leaving = new AbortController();
  const either = AbortSignal.any([signal, silence.signal, leaving.signal]);
  let count = 0;
  try {
    for await (const event of events(wire, body, endpoint, either)) {
      silence.restart();
      count++;
      yield checked(event, wire, endpoint);
    }
  } catch (error) {
    silence.signal.throwIfAborted();
    throw faultFrom(error, endpoint);
  } finally {
    silence.stop();
    leaving.abort();
  }
  silence.signal.throwIfAborted();
  if (count === 0) {
    throw new ModelError('passing', trans.__('The endpoint sent no reply.'));
  }
}

/** The one time limit on a reply. It is kept here, at the far end, so that it covers every hop. */
class Silence {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly endpoint: Endpoint) {
    this.restart();
  }

  restart(): void {
    this.stop();
    if (this.endpoint.timeout > 0) {
      this.timer = setTimeout(
        () => this.expire(),
        this.endpoint.timeout * 1000
      );
    }
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private expire(): void {
    const { timeout, trans } = this.endpoint;
    const message = trans.__(
      "The model sent nothing for %1 s. If it needs longer, raise the profile's time-out, or set it to 0.",
      timeout
    );
    this.controller.abort(new ModelError('settings', message));
  }
}

async function* events(
  wire: Wire,
  body: unknown,
  { transport, trans }: Endpoint,
  signal: AbortSignal
): AsyncGenerator<unknown> {
  // The SDKs drop error bodies of other shapes than their own, and rewrap what `fetch` throws.
  let failure: unknown;
  const options: SdkOptions = {
    baseURL: transport.url,
    apiKey: 'added by the transport',
    defaultHeaders: { Authorization: null, 'X-Api-Key': null },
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
  };
  const { data, response } = await wire
    .open(body, options, signal)
    .catch((error: unknown) => {
      throw failure ?? error;
    });
  const type = response.headers.get('content-type') ?? '';
  if (!/\bjson|html/.test(type)) {
    yield* data;
    return;
  }
  const whole = parseJson(await response.text());
  if (isObject(whole) && whole.error) {
    throw EndpointError.inStream(whole.error);
  }
  if (!isObject(whole) || !whole.choices) {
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

function checked(event: unknown, wire: Wire, { trans }: Endpoint): unknown {
  const { success, data } = wire.event.safeParse(event);
  if (!success) {
    throw new ModelError(
      'settings',
      trans.__(
        "The endpoint's reply is not in the profile's wire format: %1",
        JSON.stringify(event).slice(0, 200)
      )
    );
  }
  return data;
}

function faultFrom(error: unknown, { trans }: Endpoint): Error {
  if (error instanceof ModelError || error instanceof EndpointError) {
    return error;
  }
  if (isObject(error) && error.error) {
    return EndpointError.inStream(error.error);
  }
  return new ModelError(
    'passing',
    trans.__('The connection to the model broke: %1', messageOf(error))
  );
}
