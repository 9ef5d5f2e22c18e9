import React, { ReactElement, useState } from 'react';
import { Profiles, StoredProfile } from '../../jupyter/profiles';
import { messageOf } from '../../workspace/errors';
import { useTrans } from '../translation';
import { Action, Notice } from './controls';
import { hostOf } from './draft';
import { useWork } from './use-work';

interface Props {
  profiles: Profiles;
  profile: StoredProfile;
  onEdit: () => void;
}

export function ProfileCard(props: Props): ReactElement {
  const { profiles, profile } = props;
  const { id, name, model, baseUrl, protocol, fromEnvironment } = profile;
  const trans = useTrans();
  const details = [
    model !== name && model,
    hostOf(baseUrl),
    protocol === 'xml' && trans.__('XML'),
    fromEnvironment && trans.__('from the SIDECELL_* variables')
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
      <CardActions {...props} />
    </li>
  );
}

function CardActions({ profiles, profile, onEdit }: Props): ReactElement {
  const { id, hasKey, fromEnvironment } = profile;
  const trans = useTrans();
  const [confirming, setConfirming] = useState(false);
  const work = useWork();
  const current = profiles.find();
  const mayBeDefault = current?.id !== id && !current?.fromEnvironment;
  return (
    <>
      <div className="jp-sidecell-models-actions">
        <Action onClick={onEdit}>{trans.__('Edit')}</Action>
        {mayBeDefault && (
          <Action onClick={() => work.run(() => profiles.setDefault(id))}>
            {trans.__('Make default')}
          </Action>
        )}
        {!fromEnvironment && (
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
