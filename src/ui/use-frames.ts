import { useEffect, useReducer } from 'react';
import { Observable } from '../workspace/observable';

/** Renders again when `source` changes, but at most once a frame: a stream notifies of every chunk. */
export function useFrames(source: Observable): void {
  const [, render] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    let frame = 0;
    const schedule = (): void => {
      frame ||= requestAnimationFrame(() => {
        frame = 0;
        render();
      });
    };
    const unsubscribe = source.subscribe(schedule);
    // It may have changed since the first render.
    schedule();
    return () => {
      unsubscribe();
      cancelAnimationFrame(frame);
    };
  }, [source]);
}
