import React, { FormEvent, KeyboardEvent, ReactElement } from 'react';
import { ProfileDraft, Profiles } from '../../server/profiles';
import { messageOf } from '../../base/errors';
import { isSubmitKey } from '../keys';
import { useTrans } from '../translation';
import { Action, Notice } from './controls';
import { EndpointFields, ModelField } from './form-fields';
import { MoreOptions } from './more-options';
import { TrialOutcome } from './trial';
import { Trial, tryDraft } from './try-draft';
import { useDraft } from './use-draft';
import { useWork } from './use-work';

interface Props {
  profiles: Profiles;
  initial: ProfileDraft;
  onSaved: () => void;
  onCancel?: () => void;
}

export function ProfileForm(props: Props): ReactElement {
  const { profiles, initial, onSaved, onCancel } = props;
  const trans = useTrans();
  const state = useDraft(profiles, initial);
  const { draft } = state;
  const fixed = state.stored?.fromEnvironment;
  const trial = useWork<Trial>();
  const saving = useWork();

  const change = (fields: Partial<ProfileDraft>): void => {
    trial.clear();
    saving.clear();
    state.change(fields);
  };
  const test = (tried: ProfileDraft): void =>
    trial.run(async signal => {
      const outcome = await tryDraft(profiles, tried, signal);
      signal.throwIfAborted();
      state.change({ failedToolTest: outcome.failedToolTest });
      return outcome;
    });
  const retestWithXml = (): void => {
    change({ protocol: 'xml' });
    test({ ...draft, protocol: 'xml' });
  };
  const save = (event: FormEvent): void => {
    event.preventDefault();
    if (!saving.busy) {
      saving.run(() => profiles.save(draft).then(onSaved));
    }
  };

  return (
    <form onSubmit={save} onKeyDown={ignoreComposingEnter}>
      {fixed ? (
        <p>
          {trans.__(
            'The SIDECELL_* variables set the endpoint and the model. These options last until the Jupyter server stops.'
          )}
        </p>
      ) : (
        <>
          <EndpointFields {...state} change={change} profiles={profiles} />
          <ModelField {...state} change={change} />
        </>
      )}
      <MoreOptions {...state} change={change} />
      <div className="jp-sidecell-models-actions">
        <Action primary type="submit">
          {trans.__('Save')}
        </Action>
        <Action
          disabled={!draft.baseUrl.trim() || !draft.model.trim()}
          onClick={() => (trial.busy ? trial.clear() : test(draft))}
        >
          {trial.busy ? trans.__('Stop test') : trans.__('Test')}
        </Action>
        {onCancel && <Action onClick={onCancel}>{trans.__('Cancel')}</Action>}
      </div>
      <TrialOutcome
        trial={trial}
        onUseXml={draft.protocol === 'xml' ? undefined : retestWithXml}
      />
      {!!saving.error && (
        <Notice kind="error">{messageOf(saving.error)}</Notice>
      )}
    </form>
  );
}

function ignoreComposingEnter(event: KeyboardEvent): void {
  if (event.key === 'Enter' && !isSubmitKey(event)) {
    event.preventDefault();
  }
}
