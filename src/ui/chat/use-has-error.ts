import { useCallback, useSyncExternalStore } from 'react';
import { appliesTo, isFixable } from '../../lab/inline/targets';
import { useServices } from '../services';
import { useObservable } from '../use-observable';

/** Whether a cell of an open notebook shows an error that the agent may see and fix. */
export function useHasError(path: string): boolean {
  const { notebooks } = useServices();
  useObservable(notebooks);
  const panel = notebooks.find(path);
  const subscribe = useCallback(
    (onChange: () => void) => {
      const changed = panel?.context.model.contentChanged;
      changed?.connect(onChange);
      return () => void changed?.disconnect(onChange);
    },
    [panel]
  );
  return useSyncExternalStore(subscribe, () =>
    Boolean(
      panel?.content.widgets.some(cell => appliesTo(cell, panel, isFixable))
    )
  );
}
