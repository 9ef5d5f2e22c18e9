import { PathExt } from '@jupyterlab/coreutils';
import { addIcon, Button } from '@jupyterlab/ui-components';
import React, { ReactNode, useId, useRef, useState } from 'react';
import { labelOf, Source } from '../../modes/source';
import { LinkButton } from '../controls/buttons';

interface GroupProps {
  title: string;
  /** The label of a button that shows `form`, which is given a way to close itself. */
  add?: { label: string; form: (close: () => void) => ReactNode };
  children: ReactNode;
}

export function Group({ title, add, children }: GroupProps): JSX.Element {
  const id = useId();
  const header = useRef<HTMLElement>(null);
  const [adding, setAdding] = useState(false);
  const close = (): void => {
    setAdding(false);
    header.current?.querySelector('button')?.focus();
  };
  return (
    <section className="jp-sidecell-project-group" aria-labelledby={id}>
      <header ref={header}>
        <h3 id={id}>{title}</h3>
        {add && (
          <Button
            minimal
            small
            aria-expanded={adding}
            onClick={() => setAdding(!adding)}
          >
            <addIcon.react tag="span" />
            {add.label}
          </Button>
        )}
      </header>
      {adding && add?.form(close)}
      <ul className="jp-sidecell-project-list">{children}</ul>
    </section>
  );
}

interface RowProps {
  name: string;
  /** Shown at the end of the first line. */
  aside?: string;
  /** What `onOpen` does, if it is not plain from the name. */
  label?: string;
  onOpen?: () => Promise<void>;
  className?: string;
  children?: ReactNode;
}

export function Row(props: RowProps): JSX.Element {
  const { name, aside, label, onOpen, className, children } = props;
  return (
    <li className={className}>
      <div className="jp-sidecell-project-line">
        {onOpen ? (
          <LinkButton
            title={label}
            aria-label={label}
            onClick={() => void onOpen()}
          >
            {name}
          </LinkButton>
        ) : (
          <span>{name}</span>
        )}
        {aside && <span className="jp-sidecell-project-aside">{aside}</span>}
      </div>
      {children}
    </li>
  );
}

export function Note({ children }: { children: ReactNode }): JSX.Element {
  return <div className="jp-sidecell-project-note">{children}</div>;
}

/** A row with a file's name, and its folder below. */
export function FileRow({
  source,
  line,
  children,
  ...row
}: Omit<RowProps, 'name'> & { source: Source; line?: number }): JSX.Element {
  const label = labelOf(source, line);
  const folder = PathExt.dirname(label);
  return (
    <Row name={PathExt.basename(label)} {...row}>
      {folder && <Note>{folder}</Note>}
      {children}
    </Row>
  );
}

/** The placeholder for an empty group. */
export function Hint({ text }: { text: string }): JSX.Element {
  return <li className="jp-sidecell-project-note">{text}</li>;
}
