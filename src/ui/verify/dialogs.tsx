import { Dialog, showDialog } from '@jupyterlab/apputils';
import React from 'react';
import { Translation } from '../../base/translation';
import { reporting } from '../project/dialogs';

/** Enter does not agree, since what the cells do may not be undone. */
export async function confirmEffects(
  effects: readonly string[],
  trans: Translation
): Promise<boolean> {
  const { button } = await showDialog({
    title: trans.__('Run these cells again?'),
    body: (
      <div className="jp-sidecell-verify-question">
        {trans.__(
          'The kernel is separate, but what cells do outside it happens again.'
        )}
        <ul>
          {effects.map(effect => (
            <li key={effect}>{effect}</li>
          ))}
        </ul>
        {trans.__('To leave a cell out, give it the tag skip-execution.')}
      </div>
    ),
    defaultButton: 0,
    buttons: [
      Dialog.cancelButton(),
      Dialog.okButton({ label: trans.__('Verify') })
    ]
  });
  return button.accept;
}

/** For a verification that a button starts, whose error nobody else would see. */
export function reportingFailure(
  work: Promise<unknown>,
  trans: Translation
): void {
  void reporting(trans.__('The notebook could not be verified'), async () => {
    await work;
  });
}
