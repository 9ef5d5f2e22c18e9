import React, { ReactElement, useCallback, useEffect, useState } from 'react';
import { isAgent } from '../../model/profile';
import { findAgents, FoundAgent } from '../../server/agents';
import { ProfileDraft, Found, Profiles } from '../../server/profiles';
import { messageOf } from '../../base/errors';
import { LinkButton } from '../controls/buttons';
import { useTrans } from '../translation';
import { AgentRow } from './agent-row';
import { Action, Notice, Select } from './controls';
import { BLANK, hostOf, providerName } from './draft';
import { useWork } from './use-work';

interface Props {
  profiles: Profiles;
  onSaved: () => void;
  /** Called with a draft whose model the user has to choose. */
  onUndecided: (draft: ProfileDraft) => void;
}

/** The keys, local servers and outside agents that the companion finds, each ready at one click. */
export function FoundList(props: Props): ReactElement {
  const { profiles } = props;
  const trans = useTrans();
  const { run, busy, value, error } = useWork<[Found[], FoundAgent[]]>();
  const look = useCallback(
    () =>
      run(() =>
        Promise.all([profiles.discover(), findAgents(profiles.companion)])
      ),
    [profiles, run]
  );
  useEffect(look, [look]);
  const [models = [], agents = []] = value ?? [];
  const newAgents = agents.filter(
    ({ id }) => !profiles.all.some(it => isAgent(it) && it.model === id)
  );
  const isEmpty = models.length + newAgents.length === 0;
  const none = error
    ? messageOf(error)
    : trans.__('No API key, local model server or outside agent was found.');
  return (
    <>
      {!isEmpty && (
        <ul aria-label={trans.__('Found on this machine')}>
          {models.map(each => (
            <FoundRow key={each.baseUrl} found={each} {...props} />
          ))}
          {newAgents.map(each => (
            <AgentRow key={each.id} agent={each} {...props} />
          ))}
        </ul>
      )}
      <p className="jp-sidecell-models-hint" role="status">
        {busy && trans.__('Looking for API keys, model servers and agents…')}
        {!busy && isEmpty && `${none} `}
        {!busy && (
          <LinkButton type="button" onClick={look}>
            {trans.__('Look again')}
          </LinkButton>
        )}
      </p>
    </>
  );
}

function FoundRow(props: Props & { found: Found }): ReactElement {
  const { profiles, onSaved, onUndecided } = props;
  const { provider, baseUrl, keyVariable, models } = props.found;
  const trans = useTrans();
  const [chosen, setChosen] = useState(models[0]);
  const saving = useWork();
  const name = providerName(profiles, provider);
  const usable = !!keyVariable || models.length > 0;

  const use = async (signal: AbortSignal): Promise<void> => {
    const draft = { ...BLANK, provider, baseUrl };
    // If the listing fails, the form shows why, and has the fields to mend it.
    const model =
      chosen ??
      (await profiles.listModels(draft, signal).catch(() => undefined))
        ?.suggested;
    signal.throwIfAborted();
    if (model) {
      await profiles.save({ ...draft, model }).then(onSaved);
    } else {
      onUndecided(draft);
    }
  };

  return (
    <li className="jp-sidecell-models-card">
      <div className="jp-sidecell-models-summary">
        <strong>{name}</strong>
        <span className="jp-sidecell-models-hint">
          {keyVariable ? trans.__('Key in %1', keyVariable) : hostOf(baseUrl)}
          {models.length === 1 && ` · ${chosen}`}
          {!usable && ` · ${trans.__('no model installed yet')}`}
        </span>
      </div>
      <Action
        primary
        aria-label={trans.__('Use %1', name)}
        disabled={!usable || saving.busy}
        onClick={() => saving.run(use)}
      >
        {trans.__('Use')}
      </Action>
      {models.length > 1 && (
        <Select
          aria-label={trans.__('Model of %1', name)}
          value={chosen}
          choices={models.map(model => [model, model])}
          onChange={setChosen}
        />
      )}
      {!!saving.error && (
        <Notice kind="error">{messageOf(saving.error)}</Notice>
      )}
    </li>
  );
}
