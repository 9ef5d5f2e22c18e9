/** Settles like `work`, or rejects as soon as `signal` aborts. */
export function untilAborted<T>(
  work: Promise<T>,
  signal: AbortSignal
): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) {
      abort();
    }
    signal.addEventListener('abort', abort);
    void work
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort));
  });
}

/** What `work` resolves with, or undefined if it takes longer than `milliseconds`. */
export async function within<T>(
  work: Promise<T>,
  milliseconds: number
): Promise<T | undefined> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<undefined>(resolve => {
    timer = setTimeout(() => resolve(undefined), milliseconds);
  });
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}

/** Resolves after a time, which may be infinite, or rejects as soon as `signal` aborts. */
export function sleep(
  milliseconds: number,
  signal = new AbortController().signal
): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const elapsed = new Promise<void>(resolve => {
    if (milliseconds < Infinity) {
      timer = setTimeout(resolve, milliseconds);
    }
  });
  return untilAborted(elapsed, signal).finally(() => clearTimeout(timer));
}

const LINGER_MS = 500;
const delayedSignals = new WeakMap<AbortSignal, AbortSignal>();

/**
 * A signal that aborts shortly after `signal`. That leaves time to clean up, without
 * waiting long for a server that has gone quiet.
 */
export function lingering(signal: AbortSignal): AbortSignal {
  const known = delayedSignals.get(signal);
  if (known) {
    return known;
  }
  const later = new AbortController();
  delayedSignals.set(signal, later.signal);
  const start = (): unknown =>
    setTimeout(() => later.abort(signal.reason), LINGER_MS);
  if (signal.aborted) {
    start();
  } else {
    signal.addEventListener('abort', start, { once: true });
  }
  return later.signal;
}
