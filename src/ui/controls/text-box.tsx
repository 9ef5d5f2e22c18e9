import React, {
  FocusEvent,
  KeyboardEvent,
  Ref,
  TextareaHTMLAttributes,
  useState
} from 'react';
import { isComposing, isSubmitKey } from '../keys';
import { useTrans } from '../translation';
import { ActionButton } from './buttons';
import { CloseEdit } from './use-editing';

interface Props extends Omit<
  TextareaHTMLAttributes<HTMLTextAreaElement>,
  'onChange' | 'onSubmit'
> {
  label: string;
  value: string;
  onChange: (value: string) => void;
  onSubmit: () => void;
  onCancel?: () => void;
  boxRef?: Ref<HTMLTextAreaElement>;
}

/** A text box that grows with its text. Enter submits, Shift+Enter breaks the line, and Escape cancels. */
export function TextBox(props: Props): JSX.Element {
  const { label, onChange, onSubmit, onCancel, boxRef, ...textarea } = props;
  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    props.onKeyDown?.(event);
    if (event.isDefaultPrevented()) {
      return;
    }
    if (isSubmitKey(event)) {
      event.preventDefault();
      onSubmit();
    } else if (event.key === 'Escape' && !isComposing(event)) {
      onCancel?.();
    }
  };
  return (
    <div className="jp-sidecell-text-box" data-text={props.value}>
      <textarea
        rows={1}
        dir="auto"
        aria-label={label}
        onChange={({ target }) => onChange(target.value)}
        {...textarea}
        ref={boxRef}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}

function caretToEnd({ target }: FocusEvent<HTMLTextAreaElement>): void {
  target.setSelectionRange(target.value.length, target.value.length);
}

interface EditProps {
  label: string;
  initial?: string;
  /** Gets the trimmed text. */
  onSubmit: (text: string) => void;
  onClose: CloseEdit;
}

/** Edits one line in place. Leaving the box keeps what was typed. */
export function InlineEdit(props: EditProps): JSX.Element {
  const { label, initial = '', onSubmit, onClose } = props;
  const [value, setValue] = useState(initial);
  const finish = (refocus: boolean): void => {
    const text = value.replace(/\s+/g, ' ').trim();
    onClose({ refocus });
    if (text && text !== initial) {
      onSubmit(text);
    }
  };
  return (
    <TextBox
      autoFocus
      label={label}
      value={value}
      onFocus={caretToEnd}
      onChange={setValue}
      onSubmit={() => finish(true)}
      onBlur={() => finish(false)}
      onCancel={() => onClose({ refocus: true })}
    />
  );
}

/** A text box with its own buttons. */
export function TextForm(
  props: EditProps & { action: string; hint?: string; optional?: boolean }
): JSX.Element {
  const { label, initial = '', action, hint, optional, onClose } = props;
  const trans = useTrans();
  const [value, setValue] = useState(initial);
  const ready = optional || value.trim() !== '';
  const cancel = (): void => onClose({ refocus: true });
  const submit = (): void => {
    if (ready) {
      onClose({ refocus: false });
      props.onSubmit(value.trim());
    }
  };
  return (
    <div className="jp-sidecell-form">
      <TextBox
        autoFocus
        label={label}
        value={value}
        placeholder={label}
        onFocus={caretToEnd}
        onChange={setValue}
        onSubmit={submit}
        onCancel={cancel}
      />
      {hint && <p className="jp-sidecell-hint">{hint}</p>}
      <div className="jp-sidecell-actions">
        <ActionButton primary disabled={!ready} onClick={submit}>
          {action}
        </ActionButton>
        <ActionButton onClick={cancel}>{trans.__('Cancel')}</ActionButton>
      </div>
    </div>
  );
}
