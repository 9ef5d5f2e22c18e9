import React from 'react';
import { Locked, useLocks } from '../policy/locked';
import { usePolicy } from '../policy/use-policy';
import { useTrans } from '../translation';
import { Group } from './parts';

/** The administrator's rules, and the tools that no mode has on this server. */
export function PolicyGroup(): JSX.Element | null {
  const trans = useTrans();
  const rules = usePolicy().rules.trim();
  const { tools } = useLocks();
  const always = trans.__('These rules apply in every task.');
  return rules || tools ? (
    <Group title={trans.__('From your administrator')}>
      <li>
        {rules && (
          <blockquote className="jp-sidecell-policy-rules" tabIndex={0}>
            {rules}
          </blockquote>
        )}
        <Locked facts={[rules !== '' && always, tools]} />
      </li>
    </Group>
  ) : null;
}
