import { useCallback, useEffect, useRef, useState } from 'react';

export interface Work<T> {
  busy: boolean;
  value?: T;
  error?: unknown;
  /** Starts a piece of work in place of any that is under way. */
  run: (work: (signal: AbortSignal) => Promise<T>) => void;
  /** Stops the work, and forgets its outcome. */
  clear: () => void;
}

/** The state of a request that a view makes. It is stopped when the view goes. */
export function useWork<T = void>(): Work<T> {
  const [state, setState] = useState<Pick<Work<T>, 'busy' | 'value' | 'error'>>(
    { busy: false }
  );
  const current = useRef<AbortController>();
  useEffect(() => () => current.current?.abort(), []);

  const run = useCallback<Work<T>['run']>(work => {
    current.current?.abort();
    const { signal } = (current.current = new AbortController());
    setState({ busy: true });
    work(signal).then(
      value => signal.aborted || setState({ busy: false, value }),
      (error: unknown) => signal.aborted || setState({ busy: false, error })
    );
  }, []);

  const clear = useCallback(() => {
    current.current?.abort();
    setState({ busy: false });
  }, []);

  return { ...state, run, clear };
}
