import { Policy } from '../../agent/policy';
import { useServices } from '../services';
import { useObservable } from '../use-observable';

export function usePolicy(): Policy {
  const { policy } = useServices();
  useObservable(policy);
  return policy.value;
}
