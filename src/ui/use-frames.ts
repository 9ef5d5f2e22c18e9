import { startTransition, useEffect, useReducer } from 'react';
import { Observable } from '../base/observable';

/** The least time between renders, in ms. Text streams smoothly enough at this rate. */
const FRAME = 100;

/**
 * Re-renders when `source` changes, but throttled, because a stream notifies on every
 * chunk. The render is a transition, so that typing in the notebook can interrupt it.
 */
export function useFrames(source: Observable): void {
  const [, render] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    let timer = 0;
    let last = 0;
    const frame = (): void => {
      [timer, last] = [0, performance.now()];
      startTransition(render);
    };
    const schedule = (): void => {
      timer ||= window.setTimeout(frame, last + FRAME - performance.now());
    };
    const unsubscribe = source.subscribe(schedule);
    // It may have changed since the first render.
    schedule();
    return () => {
      unsubscribe();
      clearTimeout(timer);
    };
  }, [source]);
}
