import React, {
  AriaAttributes,
  KeyboardEvent,
  useEffect,
  useId,
  useRef,
  useState
} from 'react';
import { Icon } from '../controls/buttons';
import { isSubmitKey } from '../keys';
import { useTrans } from '../translation';
import { iconOf } from './icons';
import { Option, Options } from './use-options';

interface Props extends Options {
  label: string;
  onChoose: (option: Option) => void;
}

interface Menu {
  list: JSX.Element;
  /** Makes the text box a combobox while there is something to choose. */
  aria: AriaAttributes & { role?: string };
  /** Returns whether the menu used the key. */
  handleKey(event: KeyboardEvent): boolean;
}

/** A list of options that is controlled from a text box, which keeps the focus. */
export function useMenu(props: Props): Menu {
  const { options, sure, searching, onChoose } = props;
  const id = useId();
  // Tracked by id rather than index, because options that arrive late shift the others.
  const [picked, setPicked] = useState<{ id?: string }>({});
  const position = options.findIndex(option => option.id === picked.id);
  // Until a loose match is picked, Enter sends what was typed.
  const index = Math.max(position, sure ? 0 : -1);
  const [first, active] = [options[0], options[index]];
  if (!first && picked.id) {
    setPicked({});
  }
  const handleKey = (event: KeyboardEvent): boolean => {
    const next = { ArrowDown: index + 1, ArrowUp: Math.max(index, 0) - 1 }[
      event.key
    ];
    if (first && next !== undefined) {
      setPicked({ id: options.at(next % options.length)?.id });
    } else if (first && event.key === 'Tab' && !event.shiftKey) {
      onChoose(active ?? first);
    } else if (active && isSubmitKey(event)) {
      onChoose(active);
    } else {
      return searching && isSubmitKey(event);
    }
    return true;
  };
  return {
    handleKey,
    list: <List {...props} id={id} index={index} />,
    aria: first
      ? {
          role: 'combobox',
          'aria-expanded': true,
          'aria-controls': id,
          'aria-activedescendant': active && `${id}-${index}`
        }
      : {}
  };
}

function List(props: Props & { id: string; index: number }): JSX.Element {
  const { id, index, label, options, searching, onChoose } = props;
  const trans = useTrans();
  const list = useRef<HTMLUListElement>(null);
  const activeId = options[index]?.id;
  useEffect(() => {
    list.current?.children[index]?.scrollIntoView({ block: 'nearest' });
  }, [activeId, index]);
  if (options.length === 0) {
    return (
      <p className="jp-sidecell-menu jp-sidecell-hint" role="status">
        {searching ? trans.__('Searching…') : trans.__('Nothing matches.')}
      </p>
    );
  }
  return (
    <ul
      id={id}
      ref={list}
      className="jp-sidecell-menu"
      role="listbox"
      aria-label={label}
      tabIndex={-1}
      onMouseDown={event => event.preventDefault()}
    >
      {options.map((option, position) => (
        <li
          key={position}
          id={`${id}-${position}`}
          role="option"
          aria-selected={position === index}
          title={[option.label, option.detail].filter(Boolean).join('\n')}
          onClick={() => onChoose(option)}
        >
          <Icon icon={iconOf(option.kind)} />
          <span>{option.label}</span> <span>{option.detail}</span>
        </li>
      ))}
    </ul>
  );
}
