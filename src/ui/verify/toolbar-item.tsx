import { TranslationBundle } from '@jupyterlab/translation';
import {
  checkIcon,
  closeIcon,
  infoIcon,
  LabIcon,
  ReactWidget,
  stopIcon,
  ToolbarButtonComponent
} from '@jupyterlab/ui-components';
import React from 'react';
import { Verifier } from '../../verify/verifier';
import { progressOf, verdictOf } from '../../verify/wording';
import { logoIcon } from '../icons';
import { useFrames } from '../use-frames';

const ICONS = {
  success: checkIcon,
  neutral: infoIcon,
  warning: closeIcon,
  error: closeIcon
};

interface Props {
  verifier: Verifier;
  trans: TranslationBundle;
  onVerify: () => void;
  onReport: () => void;
}

interface Face {
  icon: LabIcon;
  label: string;
  tooltip: string;
  className?: string;
  onClick: () => void;
}

export function createToolbarItem(props: Props): ReactWidget {
  const widget = ReactWidget.create(<VerifyButton {...props} />);
  widget.addClass('jp-sidecell-verify-item');
  return widget;
}

/** One button through all states, so that it keeps the focus. */
function VerifyButton(props: Props): JSX.Element {
  useFrames(props.verifier);
  return <ToolbarButtonComponent {...faceOf(props)} />;
}

function faceOf({ verifier, trans, onVerify, onReport }: Props): Face {
  const { results, running, current } = verifier;
  if (results && running) {
    return {
      icon: stopIcon,
      label: progressOf(verifier, trans),
      tooltip: trans.__('Stop verifying'),
      onClick: () => verifier.stop()
    };
  }
  if (results && current) {
    const { tone, text } = verdictOf(results, trans);
    return {
      icon: ICONS[tone],
      label: text,
      // A narrow toolbar cuts the label short.
      tooltip: trans.__(
        'Show the report of the run in a clean kernel: %1',
        text
      ),
      className: `jp-sidecell-verdict jp-mod-${tone}`,
      onClick: onReport
    };
  }
  return {
    icon: logoIcon,
    label: trans.__('Verify'),
    tooltip: trans.__(
      'Run all cells in a clean kernel and compare the outputs'
    ),
    onClick: onVerify
  };
}
