import { OutsideResult } from '../../agent/outside/call';
import { untilAborted } from '../../base/abort';

/** A call that has taken this long may have been given up without a word. */
const SUSPECT_MS = 5000;
const TIMED_OUT = /timed?[ _-]?out/i;

interface Call {
  name: string;
  began: number;
  cancel: AbortController;
  done: Promise<OutsideResult>;
  result?: OutsideResult;
  /** Whether the client has stopped waiting, though the call goes on. */
  left: boolean;
}

/** Lets a call outlast the client's time-out, as one does that waits for the user. */
export class SlowCalls {
  /** The calls whose result the client lacks, with their arguments as JSON. */
  private readonly owed = new Map<Call, string>();

  /**
   * Starts a call, or joins the same one if the client has timed out on it. If `wait` aborts for
   * another reason than a time-out, the call is cancelled.
   */
  async answer(
    name: string,
    args: object,
    start: (cancelled: AbortSignal) => Promise<OutsideResult>,
    wait: AbortSignal
  ): Promise<OutsideResult> {
    const json = JSON.stringify(Object.entries(args).sort());
    const call = this.repeated(name, json) ?? this.begin(name, json, start);
    call.left = false;
    try {
      const result = await untilAborted(call.done, wait);
      this.owed.delete(call);
      return { ...result, texts: [...result.texts, ...this.lateResults()] };
    } catch (reason) {
      call.left = true;
      if (!TIMED_OUT.test(String(reason))) {
        this.owed.delete(call);
        call.cancel.abort();
      }
      throw reason;
    }
  }

  /** Resolves once every call has ended. */
  async cancelAll(): Promise<void> {
    const calls = [...this.owed.keys()];
    calls.forEach(({ cancel }) => cancel.abort());
    await Promise.all(calls.map(({ done }) => done));
  }

  private repeated(name: string, json: string): Call | undefined {
    return [...this.owed].find(
      ([call, args]) =>
        call.name === name &&
        args === json &&
        (call.left || Date.now() - call.began > SUSPECT_MS)
    )?.[0];
  }

  private begin(
    name: string,
    json: string,
    start: (cancelled: AbortSignal) => Promise<OutsideResult>
  ): Call {
    const cancel = new AbortController();
    const done = start(cancel.signal).then(result => (call.result = result));
    const call: Call = { name, began: Date.now(), cancel, done, left: false };
    this.owed.set(call, json);
    return call;
  }

  private lateResults(): string[] {
    const late = [...this.owed.keys()].filter(it => it.left && it.result);
    late.forEach(call => this.owed.delete(call));
    return late.map(({ name, result }) =>
      [
        `[Before this, your ${name} that had timed out ended with:]`,
        ...(result?.texts ?? [])
      ].join('\n')
    );
  }
}
