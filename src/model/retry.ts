import { sleep } from '../base/abort';
import { Translation } from '../base/translation';
import { Model, ModelError, ModelEvent, ModelRequest } from './model';

const RETRIES = 5;
const RETRIES_WHEN_UNREACHABLE = 2;
const RETRIES_WHEN_UNUSABLE = 2;
/** At a low temperature, a model would mostly give the same reply again. */
const TEMPERATURE_ON_RETRY = 0.7;
const FIRST_DELAY_MS = 1000;
const LONGEST_DELAY_MS = 120_000;

/** Nothing answered. That may pass, but it is more often a wrong address or a stopped server. */
export class Unreachable extends ModelError {
  constructor(message: string) {
    super('passing', message);
  }
}

/** The endpoint works, but the model wrote nothing that can be used. */
export class UnusableReply extends ModelError {
  constructor(message: string) {
    super('passing', message);
  }
}

/** Sends a request again: at once after an unusable reply, and after a passing fault with a wait that doubles. */
export class RetryingModel implements Model {
  constructor(
    private readonly model: Model,
    private readonly trans: Translation
  ) {}

  async *stream(
    request: ModelRequest,
    signal: AbortSignal
  ): AsyncGenerator<ModelEvent> {
    const voided = { cost: 0 };
    let asked = request;
    for (let attempt = 1; ; attempt++) {
      try {
        yield* this.attempt(asked, voided, signal);
        return;
      } catch (error) {
        signal.throwIfAborted();
        const { delay, cause } = this.plan(error, attempt);
        asked = error instanceof UnusableReply ? warmer(request) : asked;
        yield { type: 'retry', at: Date.now() + delay, attempt, cause };
        await sleep(delay, signal);
      }
    }
  }

  /** The cost of a reply includes that of the void ones before it, since they are paid for too. */
  private async *attempt(
    request: ModelRequest,
    voided: { cost: number },
    signal: AbortSignal
  ): AsyncGenerator<ModelEvent> {
    const earlier = voided.cost;
    let answered = false;
    for await (const event of this.model.stream(request, signal)) {
      answered &&= event.type !== 'retry';
      answered ||=
        event.type === 'call' || (event.type === 'text' && !!event.text.trim());
      if (event.type === 'usage' && event.usage.cost !== undefined) {
        voided.cost = earlier + event.usage.cost;
        yield { type: 'usage', usage: { ...event.usage, cost: voided.cost } };
      } else {
        yield event;
      }
    }
    if (!answered) {
      throw new UnusableReply(this.trans.__('The model gave no answer.'));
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
    if (error instanceof UnusableReply) {
      if (attempt > RETRIES_WHEN_UNUSABLE) {
        const advice = this.trans.__(
          'It was asked %1 times. Reword the request, or choose another model.',
          attempt
        );
        throw new ModelError('other', `${cause} ${advice}`);
      }
      return { delay: 0, cause };
    }
    // The spread keeps a class that shares one key from retrying in step.
    const backOff = FIRST_DELAY_MS * 2 ** (attempt - 1);
    const delay = retryAfterMs ?? Math.round(backOff * (1 + Math.random() / 4));
    if (delay > LONGEST_DELAY_MS) {
      const advice = longWait(delay, this.trans);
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

function longWait(milliseconds: number, trans: Translation): string {
  const minutes = Math.ceil(milliseconds / 60_000);
  return minutes < 120
    ? trans.__('Try again in %1 minutes.', minutes)
    : trans.__(
        'The allowance is used up for about %1 hours. Choose another model until then.',
        Math.round(minutes / 60)
      );
}

function warmer(request: ModelRequest): ModelRequest {
  const { sampling } = request;
  const temperature = Math.max(
    sampling?.temperature ?? 0,
    TEMPERATURE_ON_RETRY
  );
  return { ...request, sampling: sampling && { ...sampling, temperature } };
}
