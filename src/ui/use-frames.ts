import { startTransition, useEffect, useReducer } from 'react';
import { Observable } from '../base/observable';

/** The least time between renders, in ms. Text streams smoothly enough at this rate. */
const FRAME = 100;

/**
 * Renders again when `source` changes, but at a steady rate, as a stream notifies of every chunk.
 * The notebook shares this thread, so React is told that a keystroke may interrupt the render.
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
