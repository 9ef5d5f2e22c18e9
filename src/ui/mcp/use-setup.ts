import { Poll } from '@lumino/polling';
import { useEffect } from 'react';
import { Setup } from '../../mcp/servers';
import { usePolicy } from '../policy/use-policy';
import { useServices } from '../services';
import { useObservable } from '../use-observable';

export function useMcpAllowed(): boolean {
  return !usePolicy().disabledGroups.includes('mcp');
}

/** A notebook's files and servers, read every `interval` ms while the component is mounted. */
export function useSetup(path: string, interval: number): Setup | undefined {
  const { servers } = useServices().mcp;
  const allowed = useMcpAllowed();
  useObservable(servers);
  useEffect(() => {
    const poll = new Poll({
      auto: allowed,
      name: 'sidecell:mcp',
      factory: () => servers.refresh(path),
      frequency: { interval, backoff: false }
    });
    return () => poll.dispose();
  }, [allowed, interval, path, servers]);
  return allowed ? servers.setupOf(path) : undefined;
}
