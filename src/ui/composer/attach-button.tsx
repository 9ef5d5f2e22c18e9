import { fileUploadIcon } from '@jupyterlab/ui-components';
import React, { useRef } from 'react';
import { IconButton } from '../controls/buttons';
import { useTrans } from '../translation';

/** Opens the browser's dialog for files on the user's own computer. */
export function AttachButton(props: {
  onPick: (files: File[]) => void;
}): JSX.Element {
  const trans = useTrans();
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton
        icon={fileUploadIcon}
        label={trans.__(
          'Attach an image or a text file. For cells and variables, type @'
        )}
        onClick={() => input.current?.click()}
      />
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          props.onPick([...(currentTarget.files ?? [])]);
          // Otherwise the same file could not be picked again.
          currentTarget.value = '';
        }}
      />
    </>
  );
}
