import React from 'react';
import { Conversation } from '../../agent/conversation';
import { effect, Effect, EntryOf } from '../../task/entry';
import { effectLabels } from '../labels';
import { reporting } from '../project/dialogs';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';

/** What the user has allowed for this task alone. */
export function grantsOf({ root }: Conversation): EntryOf<'allowed'>[] {
  return root.log.entries.filter(entry => entry.type === 'allowed');
}

export function ApprovalTray(): JSX.Element {
  const { preferences } = useServices();
  const { conversation } = useChat();
  const trans = useTrans();
  const labels = effectLabels(trans);
  const { autoApprove } = preferences.value;
  const set = (changed: Effect, on: boolean): Promise<void> =>
    reporting(trans.__('The setting could not be saved'), () =>
      preferences.set(
        'autoApprove',
        effect.options.filter(each =>
          each === changed ? on : autoApprove.includes(each)
        )
      )
    );
  const granted = grantsOf(conversation).flatMap(({ effects, scope }) =>
    effects.map(each => labels[each].name + (scope ? ` (${scope})` : ''))
  );
  return (
    <fieldset className="jp-sidecell-tray">
      <legend>{trans.__('Approve in every task')}</legend>
      {effect.options.map(each => (
        <label key={each}>
          <input
            type="checkbox"
            checked={autoApprove.includes(each)}
            onChange={({ target }) => void set(each, target.checked)}
          />
          <span>
            {labels[each].name}{' '}
            <span className="jp-sidecell-hint">{labels[each].description}</span>
          </span>
        </label>
      ))}
      {granted.length > 0 && (
        <p className="jp-sidecell-hint">
          {trans.__('Also allowed for this task: %1', granted.join(', '))}
        </p>
      )}
    </fieldset>
  );
}
