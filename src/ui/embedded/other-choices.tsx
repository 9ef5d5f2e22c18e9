import React, { FormEvent, ReactElement, useState } from 'react';
import { LinkButton } from '../controls/buttons';
import { Action, Notice, TextField } from '../models/controls';
import { useTrans } from '../translation';
import { sizeOf } from './size';

interface Props {
  /** The bytes that removing the download would free. */
  onDisk: number;
  onFile: (path: string) => void;
  onRemove: () => void;
}

/** What can be done besides taking the default model. */
export function OtherChoices(props: Props): ReactElement {
  const { onDisk, onFile, onRemove } = props;
  const trans = useTrans();
  const [open, setOpen] = useState<'file' | 'remove'>();
  const link = (part: typeof open, label: string): ReactElement => (
    <LinkButton
      type="button"
      aria-expanded={open === part}
      onClick={() => setOpen(open === part ? undefined : part)}
    >
      {label}
    </LinkButton>
  );
  const remove = (): void => {
    setOpen(undefined);
    onRemove();
  };
  return (
    <div>
      <div className="jp-sidecell-embedded-links jp-sidecell-models-hint">
        {link('file', trans.__('Use my own model file'))}
        {onDisk > 0 && link('remove', trans.__('Remove the download'))}
      </div>
      {open === 'file' && <FileForm onFile={onFile} />}
      {open === 'remove' && (
        <Notice kind="warning">
          {trans.__('Remove the download, to free %1?', sizeOf(onDisk))}
          <Action primary onClick={remove}>
            {trans.__('Remove')}
          </Action>
        </Notice>
      )}
    </div>
  );
}

function FileForm({ onFile }: Pick<Props, 'onFile'>): ReactElement {
  const trans = useTrans();
  const [path, setPath] = useState('');
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    onFile(path);
  };
  return (
    <form onSubmit={submit}>
      <TextField
        label={trans.__('GGUF file')}
        hint={trans.__(
          'A path on the machine that Jupyter runs on. If llama.cpp is not installed, it is downloaded (under 20 MB).'
        )}
        placeholder="~/models/model.gguf"
        required
        value={path}
        onChange={({ target }) => setPath(target.value)}
      />
      <div className="jp-sidecell-models-actions">
        <Action type="submit">{trans.__('Use this file')}</Action>
      </div>
    </form>
  );
}
