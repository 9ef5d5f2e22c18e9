import { Dialog, showDialog } from '@jupyterlab/apputils';
import React from 'react';
import { Translation } from '../../base/translation';
import type { Effect } from '../../verify/guard';
import { questionOf } from '../../verify/wording';
import { reporting } from '../project/dialogs';

/** Enter does not agree, since what the cells do may not be undone. */
export async function confirmEffect(
  effect: Effect,
  trans: Translation
): Promise<boolean> {
  const { event, detail, consequence } = questionOf(effect, trans);
  const { button } = await showDialog({
    title: trans.__('Let Verify act outside its kernel?'),
    body: (
      <div className="jp-sidecell-verify-question">
        <p>{event}</p>
        {detail && <code>{detail}</code>}
        <p>{consequence}</p>
        <p>
          {trans.__('To leave a cell out, give it the tag skip-execution.')}
        </p>
      </div>
    ),
    defaultButton: 0,
    buttons: [
      Dialog.cancelButton(),
      Dialog.okButton({ label: trans.__('Allow and Verify') })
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
