import React, { ReactElement, useState } from 'react';
import { Profiles, StoredProfile } from '../../server/profiles';
import { messageOf } from '../../base/errors';
import { isAgent } from '../../model/profile';
import { LinkButton } from '../controls/buttons';
import { Locked } from '../policy/locked';
import { useTrans } from '../translation';
import { Action, Notice } from './controls';
import { hostOf } from './draft';
import { useModeChoices } from './use-mode-choices';
import { useWork } from './use-work';

interface Props {
  profiles: Profiles;
  profile: StoredProfile;
  /** Absent for a profile that the administrator does not allow. */
  onEdit?: () => void;
}

export function ProfileCard(props: Props): ReactElement {
  const { profiles, profile } = props;
  const { id, name, model, baseUrl, protocol, fromEnvironment, provided } =
    profile;
  const trans = useTrans();
  const details = [
    isAgent(profile) ? trans.__('Outside agent') : model !== name && model,
    hostOf(baseUrl),
    protocol === 'xml' && trans.__('XML'),
    protocol === 'blocks' && trans.__('code blocks'),
    fromEnvironment && trans.__('from the SIDECELL_* variables'),
    provided && trans.__('from your administrator')
  ];
  return (
    <li className="jp-sidecell-models-card" aria-label={name}>
      <div className="jp-sidecell-models-summary">
        <strong>{name}</strong>
        <span className="jp-sidecell-models-hint">
          {details.filter(Boolean).join(' · ')}
        </span>
      </div>
      {id === profiles.defaultId && (
        <span className="jp-sidecell-models-badge">{trans.__('Default')}</span>
      )}
      <Locked
        brief
        facts={[!props.onEdit && trans.__('Not allowed on this server.')]}
      />
      <CardActions {...props} />
    </li>
  );
}

function CardActions({ profiles, profile, onEdit }: Props): ReactElement {
  const { id, hasKey, fromEnvironment, provided } = profile;
  const trans = useTrans();
  const [confirming, setConfirming] = useState(false);
  const work = useWork();
  const { modes, forget, makeDefault } = useModeChoices(id);
  const current = profiles.find();
  const mayBeDefault =
    onEdit && current?.id !== id && !current?.fromEnvironment;
  return (
    <>
      {modes.length > 0 && (
        <p className="jp-sidecell-models-hint">
          {trans.__('Picked for %1.', modes.join(', '))}{' '}
          <LinkButton type="button" onClick={() => work.run(forget)}>
            {trans.__('Forget this')}
          </LinkButton>
        </p>
      )}
      <div className="jp-sidecell-models-actions">
        {onEdit && !provided && !isAgent(profile) && (
          <Action onClick={onEdit}>{trans.__('Edit')}</Action>
        )}
        {mayBeDefault && (
          <Action onClick={() => work.run(makeDefault)}>
            {trans.__('Make default')}
          </Action>
        )}
        {!fromEnvironment && !provided && (
          <Action onClick={() => setConfirming(!confirming)}>
            {confirming ? trans.__('Keep') : trans.__('Delete')}
          </Action>
        )}
      </div>
      {confirming && (
        <Notice kind="warning">
          {hasKey
            ? trans.__('Delete this profile and its stored key?')
            : trans.__('Delete this profile?')}
          <Action primary onClick={() => work.run(() => profiles.remove(id))}>
            {trans.__('Delete')}
          </Action>
        </Notice>
      )}
      {!!work.error && <Notice kind="error">{messageOf(work.error)}</Notice>}
    </>
  );
}
