import { lockIcon } from '@jupyterlab/ui-components';
import React from 'react';
import { barsOwnModels } from '../../agent/policy';
import { Effect } from '../../task/entry';
import { Translation } from '../../base/translation';
import { Icon } from '../controls/buttons';
import { effectLabels } from '../labels';
import { useTrans } from '../translation';
import { usePolicy } from './use-policy';

interface Props {
  /** Complete sentences. False entries are skipped, and nothing is shown if none remain. */
  facts: (string | false)[];
  /** Leaves out the administrator's reason, where it would be repeated often. */
  brief?: boolean;
}

/** Says what the administrator has locked here, and why. */
export function Locked({ facts, brief }: Props): JSX.Element | null {
  const { reason } = usePolicy();
  const text = facts.filter(Boolean).join(' ');
  return text ? (
    <p className="jp-sidecell-locked">
      <Icon icon={lockIcon} />
      <span>{brief ? text : `${text} ${reason}`.trim()}</span>
    </p>
  ) : null;
}

export function alwaysAsked(
  effects: Effect[],
  trans: Translation
): string | false {
  const labels = effectLabels(trans);
  const names = effects.map(effect => labels[effect].name).join(', ');
  return (
    effects.length > 0 &&
    trans.__('Your administrator requires approval each time for: %1.', names)
  );
}

/** Sentences that describe the policy's locks. Each is false if nothing of its kind is locked. */
export function useLocks(): Record<
  'tools' | 'models' | 'audit',
  string | false
> {
  const policy = usePolicy();
  const trans = useTrans();
  const { allowedEndpoints: endpoints, audit } = policy;
  const off = [
    ...policy.disabledGroups.map(name => trans.__('the %1 tools', name)),
    ...policy.disabledTools
  ];
  const audits = {
    requests: trans.__('Requests are logged for your administrator.'),
    bodies: trans.__(
      'Requests are logged for your administrator, with all that is sent to the model.'
    )
  };
  return {
    tools:
      off.length > 0 &&
      trans.__('Your administrator has switched off: %1.', off.join(', ')),
    models: barsOwnModels(policy)
      ? trans.__('Your administrator chooses the models.')
      : endpoints !== null &&
        trans.__(
          'Your administrator allows your own models only at %1.',
          endpoints.join(', ')
        ),
    audit: audit !== null && audits[audit]
  };
}
