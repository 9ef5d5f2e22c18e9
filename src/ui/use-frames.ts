import { startTransition, useEffect, useReducer } from 'react';
import { Agent } from '../agent/agent';
import { Observable } from '../base/observable';

/** The least time between renders, in ms. Text streams smoothly enough at this rate. */
const FRAME = 100;

/**
 * Re-renders when `source` changes, but throttled, because a stream notifies on every
 * chunk. The render is a transition, so that typing in the notebook can interrupt it.
 * It waits a frame longer while `agent` is between two requests: most steps are over by
 * then, and drawing their stages would only slow them.
 */
export function useFrames(source: Observable, agent?: Agent): void {
  const [, render] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    let timer = 0;
    let last = 0;
    const frame = (): void => {
      [timer, last] = [0, performance.now()];
      startTransition(render);
    };
    const frameUnlessInStep = (): void => {
      if (isInStep(agent)) {
        timer = window.setTimeout(frame, FRAME);
      } else {
        frame();
      }
    };
    const schedule = (): void => {
      const wait = last + FRAME - performance.now();
      timer ||= window.setTimeout(frameUnlessInStep, wait);
    };
    const unsubscribe = source.subscribe(schedule);
    // It may have changed since the first render.
    schedule();
    return () => {
      unsubscribe();
      clearTimeout(timer);
    };
  }, [agent, source]);
}

function isInStep(agent: Agent | undefined): boolean {
  const { phase, question } = agent?.shown?.root.active.activity ?? {};
  return (
    !question && (phase?.name === 'calling' || phase?.name === 'preparing')
  );
}
