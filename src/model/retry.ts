import { untilAborted } from '../base/abort';
import { Translation } from '../base/translation';
import { Model, ModelError, ModelEvent, ModelRequest } from './model';

const RETRIES = 5;
const RETRIES_WHEN_UNREACHABLE = 2;
const FIRST_DELAY_MS = 1000;
const LONGEST_DELAY_MS = 120_000;

/** Nothing answered. That may pass, but it is more often a wrong address or a stopped server. */
export class Unreachable extends ModelError {
  constructor(message: string) {
    super('passing', message);
  }
}

/** Sends a request again after a passing fault, waiting twice as long each time. */
export class RetryingModel implements Model {
  constructor(
    private readonly model: Model,
    private readonly trans: Translation
  ) {}

  async *stream(
    request: ModelRequest,
    signal: AbortSignal
  ): AsyncGenerator<ModelEvent> {
    for (let attempt = 1; ; attempt++) {
      try {
        yield* this.model.stream(request, signal);
        return;
      } catch (error) {
        signal.throwIfAborted();
        const { delay, cause } = this.plan(error, attempt);
        yield { type: 'retry', at: Date.now() + delay, attempt, cause };
        await sleep(delay, signal);
      }
    }
  }

  /** Throws unless another try is worth it. */
  private plan(
    error: unknown,
    attempt: number
  ): { delay: number; cause: string } {
    if (!(error instanceof ModelError) || error.kind !== 'passing') {
      throw error;
    }
    const { message: cause, retryAfterMs } = error;
    if (error instanceof Unreachable && attempt > RETRIES_WHEN_UNREACHABLE) {
      throw new ModelError('settings', cause);
    }
    // The spread keeps a class that shares one key from retrying in step.
    const backOff = FIRST_DELAY_MS * 2 ** (attempt - 1);
    const delay = retryAfterMs ?? Math.round(backOff * (1 + Math.random() / 4));
    if (delay > LONGEST_DELAY_MS) {
      const minutes = Math.ceil(delay / 60_000);
      const advice = this.trans.__('Try again in %1 minutes.', minutes);
      throw new ModelError('passing', `${advice} ${cause}`, delay);
    }
    if (attempt > RETRIES) {
      const advice = this.trans.__(
        'The request failed %1 times. Try again later, or choose another model.',
        attempt
      );
      throw new ModelError('passing', `${advice} ${cause}`);
    }
    return { delay, cause };
  }
}

async function sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const elapsed = new Promise(resolve => {
    timer = setTimeout(resolve, milliseconds);
  });
  await untilAborted(elapsed, signal).finally(() => clearTimeout(timer));
}
