import React, { ReactElement } from 'react';
import { ProfileDraft, Profiles, StoredProfile } from '../../server/profiles';
import { messageOf } from '../../base/errors';
import { LinkButton } from '../controls/buttons';
import { useTrans } from '../translation';
import {
  Checkbox,
  Field,
  Input,
  Select,
  SelectField,
  TextField
} from './controls';
import {
  hostOf,
  keepsHeaders,
  keepsKey,
  keyVariableOf,
  movesKey
} from './draft';
import { Work } from './use-work';

interface Props {
  draft: ProfileDraft;
  change: (fields: Partial<ProfileDraft>) => void;
}

interface EndpointProps extends Props {
  profiles: Profiles;
  stored: StoredProfile | undefined;
  settle: () => void;
}

export function EndpointFields(props: EndpointProps): ReactElement {
  const { profiles, draft, change, settle } = props;
  const trans = useTrans();
  const chooseProvider = (provider: string): void => {
    const usual = profiles.providers.find(({ id }) => id === provider)?.baseUrl;
    // A key that was given for one address must not be tried on the next.
    const moves = !['', hostOf(usual ?? '')].includes(hostOf(draft.baseUrl));
    const withoutKey = moves && { key: undefined, headers: undefined };
    change(
      usual
        ? {
            provider,
            baseUrl: usual,
            model: '',
            wireFormat: null,
            ...withoutKey,
            moveKey: false
          }
        : { provider }
    );
  };
  return (
    <>
      <SelectField
        label={trans.__('Provider')}
        value={draft.provider}
        choices={profiles.providers.map(({ id, name }) => [id, name])}
        onChange={chooseProvider}
      />
      <TextField
        label={trans.__('URL')}
        required
        inputMode="url"
        placeholder="https://…/v1"
        value={draft.baseUrl}
        onChange={({ target }) =>
          change({ baseUrl: target.value, moveKey: false })
        }
        onBlur={settle}
      />
      <KeyField {...props} />
    </>
  );
}

function KeyField(props: EndpointProps): ReactElement {
  const { profiles, draft, stored, change, settle } = props;
  const trans = useTrans();
  const variable = keyVariableOf(draft, profiles);
  const keeps = keepsKey(draft, stored);
  const host = hostOf(draft.baseUrl);
  const otherwise = variable
    ? trans.__('From %1', variable)
    : trans.__('If the endpoint needs one');
  const removal = keeps && (
    <LinkButton type="button" onClick={() => change({ key: '' })}>
      {trans.__('Remove the stored key')}
    </LinkButton>
  );
  const note =
    stored?.hasKey && draft.key === ''
      ? trans.__('The stored key will be removed.')
      : trans.__('Kept on the Jupyter server, in a file only you can read.');
  return (
    <>
      <TextField
        label={trans.__('API key')}
        type="password"
        // Anything else lets a browser fill in the user's Jupyter password.
        autoComplete="new-password"
        placeholder={keeps ? trans.__('Stored; type to replace') : otherwise}
        value={draft.key ?? ''}
        onChange={({ target }) =>
          change({ key: target.value.trim() || undefined })
        }
        onBlur={settle}
        hint={removal || note}
      />
      {movesKey(draft, stored) && (
        <Checkbox
          label={
            keepsHeaders(draft, stored)
              ? trans.__('Send the stored key and headers to %1', host)
              : trans.__('Send the stored key to %1', host)
          }
          checked={!!draft.moveKey}
          onChange={({ target }) => change({ moveKey: target.checked })}
        />
      )}
    </>
  );
}

export function ModelField({
  draft,
  change,
  listing
}: Props & { listing: Work<string[]> }): ReactElement {
  const trans = useTrans();
  const models = listing.value ?? [];
  let hint: string | undefined;
  if (listing.busy) {
    hint = trans.__('Asking for the list of models…');
  } else if (listing.error) {
    hint = messageOf(listing.error);
  } else if (listing.value) {
    hint = trans._n(
      'The endpoint lists %1 model.',
      'The endpoint lists %1 models.',
      models.length
    );
  }
  // Not every endpoint lists all that it serves, so any name can be typed.
  const names = new Set([draft.model, ...models]);
  return (
    <Field label={trans.__('Model')} hint={hint}>
      {ties => (
        <div className="jp-sidecell-models-combo">
          <Input
            {...ties}
            required
            value={draft.model}
            onChange={({ target }) => change({ model: target.value })}
          />
          {models.length > 0 && (
            <Select
              aria-label={trans.__('Listed models')}
              value={draft.model}
              choices={[...names].map(name => [name, name])}
              onChange={model => change({ model })}
            />
          )}
        </div>
      )}
    </Field>
  );
}
