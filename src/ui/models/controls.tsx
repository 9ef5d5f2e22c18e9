import { HTMLSelect } from '@jupyterlab/ui-components';
import React, { ComponentProps, ReactElement, ReactNode, useId } from 'react';
import { ActionButton } from '../controls/buttons';

interface Labelled {
  label: string;
  hint?: ReactNode;
}

/** What ties a control to its label and hint. */
interface Ties {
  id: string;
  'aria-describedby'?: string;
}

export function Field({
  label,
  hint,
  children
}: Labelled & { children: (ties: Ties) => ReactNode }): ReactElement {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="jp-sidecell-models-field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': hintId })}
      {hint && (
        <div id={hintId} className="jp-sidecell-models-hint">
          {hint}
        </div>
      )}
    </div>
  );
}

export function Input(props: ComponentProps<'input'>): ReactElement {
  return (
    <input
      className="jp-mod-styled"
      autoComplete="off"
      spellCheck={false}
      {...props}
    />
  );
}

export function TextField({
  label,
  hint,
  ...input
}: Labelled & ComponentProps<'input'>): ReactElement {
  return (
    <Field label={label} hint={hint}>
      {ties => <Input {...ties} {...input} />}
    </Field>
  );
}

/** Left empty, its value is null. The companion checks the range. */
export function NumberField({
  value,
  onChange,
  ...rest
}: Labelled & {
  placeholder: string;
  value: number | null;
  onChange: (value: number | null) => void;
}): ReactElement {
  return (
    <TextField
      {...rest}
      type="number"
      step="any"
      value={value ?? ''}
      onChange={({ target }) =>
        onChange(target.value ? target.valueAsNumber : null)
      }
    />
  );
}

interface Choice<T> {
  value: T;
  choices: [value: NoInfer<T>, label: string][];
  onChange: (value: NoInfer<T>) => void;
}

export function Select<T>({
  value,
  choices,
  onChange,
  ...names
}: Choice<T> & Partial<Ties> & { 'aria-label'?: string }): ReactElement {
  return (
    <HTMLSelect
      {...names}
      className="jp-sidecell-models-select"
      defaultStyle={false}
      iconProps={{ top: '6px' }}
      value={String(value)}
      options={choices.map(([each, label]) => ({ value: String(each), label }))}
      onChange={({ target }) => {
        const chosen = choices[target.selectedIndex];
        return chosen && onChange(chosen[0]);
      }}
    />
  );
}

export function SelectField<T>({
  label,
  hint,
  ...choice
}: Labelled & Choice<T>): ReactElement {
  return (
    <Field label={label} hint={hint}>
      {ties => <Select {...ties} {...choice} />}
    </Field>
  );
}

export function Checkbox({
  label,
  ...input
}: { label: string } & ComponentProps<'input'>): ReactElement {
  return (
    <label className="jp-sidecell-models-check">
      <input type="checkbox" className="jp-mod-styled" {...input} />
      {label}
    </label>
  );
}

/** A button that does not submit its form unless told to. */
export function Action(
  props: ComponentProps<typeof ActionButton>
): ReactElement {
  return <ActionButton type="button" {...props} />;
}

/** A notice under a long form would otherwise appear out of sight. */
function reveal(node: HTMLElement | null): void {
  node?.scrollIntoView({ block: 'nearest' });
}

export function Notice({
  kind,
  children
}: {
  kind: 'success' | 'warning' | 'error';
  children: ReactNode;
}): ReactElement {
  return (
    <div
      ref={reveal}
      className={`jp-sidecell-models-notice jp-mod-${kind}`}
      role={kind === 'error' ? 'alert' : 'status'}
    >
      {children}
    </div>
  );
}
