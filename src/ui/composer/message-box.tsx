import React, {
  FormEvent,
  KeyboardEvent,
  useLayoutEffect,
  useRef,
  useState
} from 'react';
import { MessageDraft } from '../../composer/drafts/message-draft';
import { Slash } from '../../composer/drafts/slash';
import { completed, Trigger, triggerAt } from '../../composer/drafts/trigger';
import { TextBox } from '../controls/text-box';
import { HOME } from '../focus';
import { isComposing } from '../keys';
import { useChat } from '../services';
import { useTrans } from '../translation';
import { useMenu } from './menu';
import { Option, useOptions } from './use-options';
import { useRecall } from './use-recall';

/** Only typing opens a menu. Pasted or dropped text is treated as data. */
const TYPING = /^insert(Text|CompositionText|FromComposition)/;

interface Props {
  draft: MessageDraft;
  slashes: Slash[];
  placeholder: string;
  onSubmit: () => void;
}

/** The draft's text, with the menus of `@` and `/`. */
export function MessageBox(props: Props): JSX.Element {
  const { draft, slashes, placeholder, onSubmit } = props;
  const { conversation } = useChat();
  const trans = useTrans();
  const { box, trigger, close, complete, ...handlers } = useTrigger(draft);
  const choose = ({ kind, label, origin }: Option): void => {
    if (origin) {
      complete(`@${label}`);
      void draft.mention(origin, { kind, label });
    } else if (kind === 'mode') {
      complete('');
      conversation.root.active.setMode(label.slice(1));
    } else if (kind === 'action' && draft.text === label) {
      onSubmit();
    } else {
      complete(label);
    }
  };
  const menu = useMenu({
    ...useOptions(trigger, slashes),
    label:
      trigger?.sign === '/'
        ? trans.__('Commands, modes and skills')
        : trans.__('Things to attach'),
    onChoose: choose
  });
  const recall = useRecall(draft);
  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    const { key, altKey, ctrlKey, metaKey, shiftKey } = event;
    if (isComposing(event) || altKey || ctrlKey || metaKey || shiftKey) {
      return;
    }
    if (trigger && key === 'Escape') {
      event.stopPropagation();
      close();
    } else if (trigger ? menu.handleKey(event) : recall(event)) {
      event.preventDefault();
    }
  };
  return (
    <>
      {trigger && menu.list}
      <TextBox
        {...HOME}
        {...menu.aria}
        {...handlers}
        placeholder={placeholder}
        onKeyDown={onKeyDown}
        onSubmit={onSubmit}
        boxRef={box}
        label={trans.__('Message')}
        aria-autocomplete="list"
        value={draft.text}
        onChange={text => draft.setText(text)}
        onBlur={close}
      />
    </>
  );
}

interface Typing {
  box: React.RefObject<HTMLTextAreaElement>;
  trigger: Trigger | undefined;
  close: () => void;
  /** Replaces the partly typed query with this word. */
  complete: (word: string) => void;
  onInput: (event: FormEvent<HTMLTextAreaElement>) => void;
  onSelect: (event: FormEvent<HTMLTextAreaElement>) => void;
}

/** Follows the `@query` or `/query` at the caret, from its first keystroke until the caret leaves it. */
function useTrigger(draft: MessageDraft): Typing {
  const box = useRef<HTMLTextAreaElement>(null);
  const caretToSet = useRef<number>();
  const [caret, setCaret] = useState<number>();
  const trigger =
    caret === undefined || caret > draft.text.length
      ? undefined
      : triggerAt(draft.text, caret);
  const close = (): void => setCaret(undefined);
  useLayoutEffect(() => {
    if (caretToSet.current !== undefined) {
      box.current?.setSelectionRange(caretToSet.current, caretToSet.current);
      caretToSet.current = undefined;
    }
  });
  return {
    box,
    trigger,
    close,
    complete(word) {
      if (trigger) {
        const result = completed(draft.text, trigger, word);
        caretToSet.current = result.caret;
        draft.setText(result.text);
        close();
      }
    },
    onInput({ currentTarget, nativeEvent }) {
      const { inputType = '' } = nativeEvent as Partial<InputEvent>;
      const follows =
        TYPING.test(inputType) || (trigger && inputType.startsWith('delete'));
      setCaret(follows ? currentTarget.selectionEnd : undefined);
    },
    onSelect({ currentTarget: { selectionEnd, value } }) {
      if (triggerAt(value, selectionEnd)?.start !== trigger?.start) {
        close();
      }
    }
  };
}
