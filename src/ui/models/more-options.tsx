import React, { ReactElement } from 'react';
import { ProfileDraft, StoredProfile } from '../../server/profiles';
import { LinkButton } from '../controls/buttons';
import { useTrans } from '../translation';
import {
  Checkbox,
  Field,
  NumberField,
  SelectField,
  TextField
} from './controls';
import { keepsHeaders } from './draft';

interface Props {
  draft: ProfileDraft;
  stored: StoredProfile | undefined;
  change: (fields: Partial<ProfileDraft>) => void;
  settle: () => void;
}

/** What few profiles need. For the environment's profile it is all that can be changed. */
export function MoreOptions(props: Props): ReactElement {
  const { draft, stored, change } = props;
  const trans = useTrans();
  return (
    <details className="jp-sidecell-models-more" open={stored?.fromEnvironment}>
      <summary>{trans.__('More options')}</summary>
      <TextField
        label={trans.__('Name')}
        placeholder={draft.model}
        value={draft.name}
        onChange={({ target }) => change({ name: target.value })}
      />
      <ModelOptions {...props} />
      <PromptOptions {...props} />
      <ConnectionOptions {...props} />
    </details>
  );
}

function ModelOptions({ draft, change }: Props): ReactElement {
  const trans = useTrans();
  return (
    <>
      <SelectField
        label={trans.__('Reasoning effort')}
        value={draft.reasoningEffort}
        choices={[
          [null, trans.__('The model’s default')],
          ['none', trans.__('None')],
          ['low', trans.__('Low')],
          ['medium', trans.__('Medium')],
          ['high', trans.__('High')]
        ]}
        onChange={reasoningEffort => change({ reasoningEffort })}
      />
      <NumberField
        label={trans.__('Context window, in tokens')}
        placeholder={trans.__('Automatic')}
        value={draft.contextWindow}
        onChange={contextWindow => change({ contextWindow })}
      />
      <NumberField
        label={trans.__('Output limit, in tokens')}
        placeholder={trans.__('Automatic')}
        value={draft.maxOutput}
        onChange={maxOutput => change({ maxOutput })}
      />
    </>
  );
}

function PromptOptions({ draft, change }: Props): ReactElement {
  const trans = useTrans();
  const automatic: [boolean | null, string][] = [
    [null, trans.__('Automatic')],
    [true, trans.__('Yes')],
    [false, trans.__('No')]
  ];
  return (
    <>
      <SelectField
        label={trans.__('Tool calls')}
        hint={trans.__(
          'XML needs no function calling. Code blocks suit small models.'
        )}
        value={draft.protocol}
        choices={[
          ['auto', trans.__('Automatic')],
          ['native', trans.__('Native')],
          ['xml', trans.__('XML')],
          ['blocks', trans.__('Code blocks')]
        ]}
        onChange={protocol => change({ protocol })}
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
    </>
  );
}

function ConnectionOptions(props: Props): ReactElement {
  const { draft, change } = props;
  const trans = useTrans();
  return (
    <>
      <SelectField
        label={trans.__('Wire format')}
        value={draft.wireFormat}
        choices={[
          [null, trans.__('The provider’s usual one')],
          ['chat', trans.__('Chat Completions')],
          ['responses', trans.__('OpenAI Responses')],
          ['messages', trans.__('Anthropic Messages')]
        ]}
        onChange={wireFormat => change({ wireFormat })}
      />
      <NumberField
        label={trans.__('Time-out, in seconds')}
        hint={trans.__('How long the model may be silent. 0 means no limit.')}
        placeholder={trans.__('600, or none if self-hosted')}
        value={draft.timeout}
        onChange={timeout => change({ timeout })}
      />
      <HeadersField {...props} />
    </>
  );
}

function HeadersField({ draft, stored, change, settle }: Props): ReactElement {
  const trans = useTrans();
  const names = stored?.headerNames.join(', ');
  const keeps = keepsHeaders(draft, stored);
  const removal = keeps && (
    <LinkButton type="button" onClick={() => change({ headers: '' })}>
      {trans.__('Remove the stored headers')}
    </LinkButton>
  );
  const note =
    names && draft.headers === ''
      ? trans.__('The stored headers will be removed.')
      : trans.__('One on each line. Kept on the Jupyter server, as a key is.');
  return (
    <Field label={trans.__('Extra headers')} hint={removal || note}>
      {ties => (
        <textarea
          {...ties}
          rows={2}
          autoComplete="off"
          spellCheck={false}
          placeholder={
            keeps
              ? trans.__('Stored: %1; type to replace', names)
              : trans.__('Name: value')
          }
          value={draft.headers ?? ''}
          onChange={({ target }) =>
            change({ headers: target.value.trimStart() || undefined })
          }
          onBlur={settle}
        />
      )}
    </Field>
  );
}
