import React, { useState } from 'react';
import { approvable } from '../../agent/policy';
import { costOf, shortCount } from '../format';
import { effectLabels } from '../labels';
import { usePolicy } from '../policy/use-policy';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';
import { ApprovalTray } from './approval-tray';
import { UsageTray } from './usage-tray';

type Tray = 'approval' | 'usage';

/** What is approved without asking, and how full the context is. Each unfolds to its details. */
export function Footer(): JSX.Element {
  const { preferences } = useServices();
  const { conversation, task } = useChat();
  const policy = usePolicy();
  const trans = useTrans();
  const [tray, setTray] = useState<Tray>();
  const toggle = (name: Tray): object => ({
    'aria-expanded': tray === name,
    onClick: () => setTray(tray === name ? undefined : name)
  });
  const labels = effectLabels(trans);
  const approved = new Set([
    ...approvable(preferences.value.autoApprove, policy),
    ...conversation.grants.flatMap(({ effect, scope }) => (scope ? [] : effect))
  ]);
  const names = [...approved].map(effect => labels[effect].name).join(', ');
  const approval = trans.__('Auto-approve: %1', names || trans.__('nothing'));
  const { context } = task.log.state;
  const cost = costOf(task.usage);
  return (
    <div onKeyDown={({ key }) => key === 'Escape' && setTray(undefined)}>
      <div className="jp-sidecell-footer">
        <button {...toggle('approval')}>{approval}</button>
        {context && (
          <button title={trans.__('Context and usage')} {...toggle('usage')}>
            <progress
              aria-label={trans.__('Context used')}
              value={context.used}
              max={context.window}
            />
            {shortCount(context.used)} / {shortCount(context.window)}
            {cost && ` · ${cost}`}
          </button>
        )}
      </div>
      {tray === 'approval' && <ApprovalTray />}
      {tray === 'usage' && context && <UsageTray {...context} />}
    </div>
  );
}
