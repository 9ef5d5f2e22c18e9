import React, { ReactElement } from 'react';
import { Draft, Profiles, StoredProfile } from '../../jupyter/profiles';
import { messageOf } from '../../workspace/errors';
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
import { hostOf, keyVariableOf, movesKey } from './draft';
import { Work } from './use-work';

interface Props {
  draft: Draft;
  change: (fields: Partial<Draft>) => void;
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
    // A key that was typed for one service must not be tried on the next.
    change(
      usual
        ? {
            provider,
            baseUrl: usual,
            model: '',
            key: undefined,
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
  const keepsKey = stored?.hasKey && draft.key === undefined;
  const otherwise = variable
    ? trans.__('From %1', variable)
    : trans.__('If the endpoint needs one');
  const removal = keepsKey && (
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
        placeholder={keepsKey ? trans.__('Stored; type to replace') : otherwise}
        value={draft.key ?? ''}
        onChange={({ target }) =>
          change({ key: target.value.trim() || undefined })
        }
        onBlur={settle}
        hint={removal || note}
      />
      {movesKey(draft, stored) && (
        <Checkbox
          label={trans.__('Send the stored key to %1', hostOf(draft.baseUrl))}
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

export function MoreOptions({
  draft,
  change,
  open
}: Props & { open?: boolean }): ReactElement {
  const trans = useTrans();
  const automatic: [boolean | null, string][] = [
    [null, trans.__('Automatic')],
    [true, trans.__('Yes')],
    [false, trans.__('No')]
  ];
  return (
    <details className="jp-sidecell-models-more" open={open}>
      <summary>{trans.__('More options')}</summary>
      <TextField
        label={trans.__('Name')}
        placeholder={draft.model}
        value={draft.name}
        onChange={({ target }) => change({ name: target.value })}
      />
      <SelectField
        label={trans.__('Tool calls')}
        hint={trans.__('XML works with models that have no function calling.')}
        value={draft.protocol}
        choices={[
          ['native', trans.__('Native')],
          ['xml', trans.__('XML')]
        ]}
        onChange={protocol => change({ protocol })}
      />
      <TextField
        label={trans.__('Context window, in tokens')}
        type="number"
        step="any"
        placeholder={trans.__('Automatic')}
        value={draft.contextWindow ?? ''}
        onChange={({ target }) =>
          change({ contextWindow: target.value ? target.valueAsNumber : null })
        }
      />
      <SelectField
        label={trans.__('Send plots as images')}
        value={draft.vision}
        choices={automatic}
        onChange={vision => change({ vision })}
      />
      <SelectField
        label={trans.__('Compact prompt')}
        hint={trans.__('Fewer tools and rules, for small models and windows.')}
        value={draft.compact}
        choices={automatic}
        onChange={compact => change({ compact })}
      />
      <Checkbox
        label={trans.__('Ask the model not to name its vendor')}
        checked={draft.hideVendor}
        onChange={({ target }) => change({ hideVendor: target.checked })}
      />
    </details>
  );
}
