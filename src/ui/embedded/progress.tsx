import React, { ReactElement } from 'react';
import { SetupStep } from '../../server/embedded';
import { useTrans } from '../translation';
import { sizeOf } from './size';

export function Progress({ step }: { step: SetupStep }): ReactElement {
  const { name, done, total } = step;
  const trans = useTrans();
  const label = {
    preparing: trans.__('Preparing…'),
    program: trans.__('Downloading llama.cpp…'),
    model: trans.__('Downloading…'),
    checking: trans.__('Checking the download…'),
    starting: trans.__('Loading the model…')
  }[name];
  return (
    <div className="jp-sidecell-embedded-progress jp-sidecell-models-hint">
      <progress aria-label={label} value={total ? done / total : undefined} />
      <span role="status">{label}</span>
      {total > 0 && (
        <span>{trans.__('%1 of %2', sizeOf(done), sizeOf(total))}</span>
      )}
    </div>
  );
}
