import React, { ReactElement, useEffect, useState } from 'react';
import { ProfileDraft, Found, Profiles } from '../../server/profiles';
import { messageOf } from '../../base/errors';
import { LinkButton } from '../controls/buttons';
import { useTrans } from '../translation';
import { Action, Notice, Select } from './controls';
import { BLANK, hostOf, providerName } from './draft';
import { useWork } from './use-work';

interface Props {
  profiles: Profiles;
  onSaved: () => void;
  /** Called with a draft whose model the user has to choose. */
  onUndecided: (draft: ProfileDraft) => void;
}

/** The keys and local servers that the companion finds, each ready at one click. */
export function FoundList(props: Props): ReactElement {
  const { profiles } = props;
  const trans = useTrans();
  const { run, busy, value: found = [], error } = useWork<Found[]>();
  useEffect(() => run(() => profiles.discover()), [profiles, run]);
  const none = error
    ? messageOf(error)
    : trans.__('No API key or local model server was found.');
  return (
    <>
      {found.length > 0 && (
        <ul aria-label={trans.__('Found on this machine')}>
          {found.map(each => (
            <FoundRow key={each.baseUrl} found={each} {...props} />
          ))}
        </ul>
      )}
      <p className="jp-sidecell-models-hint" role="status">
        {busy && trans.__('Looking for API keys and local model servers…')}
        {!busy && found.length === 0 && `${none} `}
        {!busy && (
          <LinkButton
            type="button"
            onClick={() => run(() => profiles.discover())}
          >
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
