import React, { ReactElement } from 'react';
import { messageOf } from '../../base/errors';
import { AGENT_PROVIDER } from '../../model/profile';
import { FoundAgent } from '../../server/agents';
import { Profiles } from '../../server/profiles';
import { useTrans } from '../translation';
import { Action, Notice } from './controls';
import { BLANK } from './draft';
import { useWork } from './use-work';

interface Props {
  agent: FoundAgent;
  profiles: Profiles;
  onSaved: () => void;
}

/** An outside agent that was found, with what it still needs. */
export function AgentRow({ agent, profiles, onSaved }: Props): ReactElement {
  const { id, name, missing } = agent;
  const trans = useTrans();
  const saving = useWork();
  const draft = { ...BLANK, provider: AGENT_PROVIDER, model: id, name };
  return (
    <li className="jp-sidecell-models-card">
      <div className="jp-sidecell-models-summary">
        <strong>{name}</strong>
        <span className="jp-sidecell-models-hint">
          {trans.__('Outside agent, with its own login')}
        </span>
      </div>
      <Action
        primary
        aria-label={trans.__('Use %1', name)}
        disabled={missing !== null || saving.busy}
        onClick={() => saving.run(() => profiles.save(draft).then(onSaved))}
      >
        {trans.__('Use')}
      </Action>
      {missing !== null && (
        <Notice kind="warning">
          {trans.__('It needs an adapter. Run this, and then look again:')}
          <code>npm install --global {missing}</code>
        </Notice>
      )}
      {!!saving.error && (
        <Notice kind="error">{messageOf(saving.error)}</Notice>
      )}
    </li>
  );
}
