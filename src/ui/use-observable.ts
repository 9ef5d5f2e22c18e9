import { useSyncExternalStore } from 'react';
import { Observable } from '../base/observable';

const NOTHING = new Observable();

/** Renders again whenever `source` changes. */
export function useObservable(source: Observable | undefined): number {
  const { subscribe, version } = source ?? NOTHING;
  return useSyncExternalStore(subscribe, version);
}
