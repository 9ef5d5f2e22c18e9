import {
  Button,
  checkIcon,
  classes,
  copyIcon,
  LabIcon
} from '@jupyterlab/ui-components';
import { Clipboard } from '@jupyterlab/apputils';
import React, { ButtonHTMLAttributes, memo, useState } from 'react';
import { useTrans } from '../translation';

type ButtonProps = ButtonHTMLAttributes<HTMLButtonElement>;

export const Icon = memo(function Icon({ icon }: { icon: LabIcon }) {
  return (
    <span className="jp-sidecell-icon" aria-hidden>
      <icon.react tag={null} />
    </span>
  );
});

export function IconButton({
  icon,
  label,
  className,
  ...button
}: { icon: LabIcon; label: string } & ButtonProps): JSX.Element {
  return (
    <Button
      minimal
      small
      className={classes('jp-sidecell-icon-button', className)}
      title={label}
      aria-label={label}
      {...button}
    >
      <Icon icon={icon} />
    </Button>
  );
}

/** Ignores the second click of a double click, which could land on the next card's button. */
export function ActionButton({
  primary,
  onClick,
  ...button
}: { primary?: boolean } & ButtonProps): JSX.Element {
  return (
    <Button
      small
      className={classes('jp-sidecell-action', { 'jp-mod-accept': !!primary })}
      onClick={event => event.detail < 2 && onClick?.(event)}
      {...button}
    />
  );
}

export function LinkButton(button: ButtonProps): JSX.Element {
  return <button className="jp-sidecell-link" {...button} />;
}

export function CopyButton({ text }: { text: string }): JSX.Element {
  const trans = useTrans();
  const [copied, setCopied] = useState(false);
  return (
    <IconButton
      icon={copied ? checkIcon : copyIcon}
      label={copied ? trans.__('Copied') : trans.__('Copy')}
      onClick={() => {
        Clipboard.copyToSystem(text);
        setCopied(true);
      }}
      onBlur={() => setCopied(false)}
      onMouseLeave={() => setCopied(false)}
    />
  );
}
