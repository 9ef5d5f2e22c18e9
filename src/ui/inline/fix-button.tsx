import { ReactWidget } from '@jupyterlab/ui-components';
import { Widget } from '@lumino/widgets';
import React from 'react';
import { Translation } from '../../base/translation';
import { ActionButton, Icon } from '../controls/buttons';
import { logoIcon } from '../icons';

/** The button above a traceback. */
export function createFixButton(
  onClick: () => void,
  trans: Translation
): Widget {
  const widget = ReactWidget.create(
    <ActionButton
      title={trans.__('Fix this error with Sidecell')}
      onClick={onClick}
    >
      <Icon icon={logoIcon} />
      {trans.__('Fix')}
    </ActionButton>
  );
  widget.addClass('jp-sidecell-fix');
  return widget;
}
