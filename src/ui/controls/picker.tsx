import { caretDownEmptyThinIcon } from '@jupyterlab/ui-components';
import React from 'react';
import { Icon } from './buttons';

interface Props {
  label: string;
  value: string;
  options: { value: string; name: string; description: string }[];
  disabled?: boolean;
  onChange: (value: string) => void;
}

/** A native select, drawn only as wide as its present choice. */
export function Picker(props: Props): JSX.Element {
  const { label, value, options, disabled, onChange } = props;
  const chosen = options.find(option => option.value === value);
  return (
    <span className="jp-sidecell-picker">
      <span aria-hidden>{chosen?.name ?? value}</span>
      <Icon icon={caretDownEmptyThinIcon} />
      <select
        aria-label={label}
        title={chosen?.description}
        value={value}
        disabled={disabled}
        onChange={({ target }) => onChange(target.value)}
      >
        {!chosen && <option disabled>{value}</option>}
        {options.map(({ value, name, description }) => (
          <option key={value} value={value} title={description}>
            {name}
          </option>
        ))}
      </select>
    </span>
  );
}
