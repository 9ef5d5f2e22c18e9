import React from 'react';
import { Grant } from '../../agent/calls/grants';
import { approvable, lockedEffects } from '../../agent/policy';
import { effect, Effect } from '../../task/entry';
import { LinkButton } from '../controls/buttons';
import { effectLabels } from '../labels';
import { alwaysAsked, Locked } from '../policy/locked';
import { usePolicy } from '../policy/use-policy';
import { reporting } from '../project/dialogs';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';

export function ApprovalTray(): JSX.Element {
  const { grants } = useChat().conversation;
  return (
    <>
      <EveryTask />
      {grants.length > 0 && <ThisTask grants={grants} />}
    </>
  );
}

function EveryTask(): JSX.Element {
  const { preferences } = useServices();
  const policy = usePolicy();
  const trans = useTrans();
  const labels = effectLabels(trans);
  const { autoApprove } = preferences.value;
  const alwaysAsk = lockedEffects(policy);
  const set = (changed: Effect, on: boolean): Promise<void> =>
    reporting(trans.__('The setting could not be saved'), () =>
      preferences.set(
        'autoApprove',
        effect.options.filter(each =>
          each === changed ? on : autoApprove.includes(each)
        )
      )
    );
  return (
    <fieldset className="jp-sidecell-tray">
      <legend>{trans.__('Approve in every task')}</legend>
      {effect.options.map(each => (
        <label key={each}>
          <input
            type="checkbox"
            checked={approvable(autoApprove, policy).includes(each)}
            disabled={alwaysAsk.includes(each)}
            onChange={({ target }) => void set(each, target.checked)}
          />
          <span>
            {labels[each].name}{' '}
            <span className="jp-sidecell-hint">{labels[each].description}</span>
          </span>
        </label>
      ))}
      <Locked facts={[alwaysAsked(alwaysAsk, trans)]} />
    </fieldset>
  );
}

function ThisTask({ grants }: { grants: Grant[] }): JSX.Element {
  const { conversation } = useChat();
  const trans = useTrans();
  const labels = effectLabels(trans);
  return (
    <fieldset className="jp-sidecell-tray">
      <legend>{trans.__('Allowed for this task')}</legend>
      {grants.map(grant => {
        const { effect, scope } = grant;
        const name = labels[effect].name + (scope ? ` (${scope})` : '');
        return (
          <div key={name} className="jp-sidecell-grant">
            {name}
            <LinkButton
              aria-label={trans.__('Revoke %1', name)}
              disabled={conversation.driver !== undefined}
              onClick={() => conversation.revoke(grant)}
            >
              {trans.__('Revoke')}
            </LinkButton>
          </div>
        );
      })}
    </fieldset>
  );
}
