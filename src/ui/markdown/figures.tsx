import React, { createContext, ReactNode, useContext, useState } from 'react';
import type { Origin, Origins } from '../../agent/answer/origins';
import { firstLine } from '../../base/plain-text';
import { figuresIn } from '../../describe/figures';
import { LinkButton } from '../controls/buttons';
import { useTrans } from '../translation';
import { CellLink } from './link';

const LONGEST_QUOTE = 200;

export const OriginsContext = createContext<Origins | undefined>(undefined);

/** A piece of a reply, whose figures lead to their outputs or are marked as having none. */
export function Figures({ text }: { text: string }): JSX.Element {
  const origins = useContext(OriginsContext);
  const nodes: ReactNode[] = [];
  let end = 0;
  for (const { text: figure, offset } of origins?.size ? figuresIn(text) : []) {
    const origin = origins?.get(figure);
    if (origin !== undefined) {
      nodes.push(
        text.slice(end, offset),
        <Traced key={offset} origin={origin}>
          {figure}
        </Traced>
      );
      end = offset + figure.length;
    }
  }
  return (
    <>
      {nodes}
      {text.slice(end)}
    </>
  );
}

/** A formula cannot be taken apart, so it is marked or linked as a whole. */
export function FormulaFigures(props: {
  tex: string;
  children: ReactNode;
}): JSX.Element {
  const origins = useContext(OriginsContext);
  const found = figuresIn(props.tex).map(({ text }) => origins?.get(text));
  const origin = found.includes(null) ? null : found.findLast(Boolean);
  return origin === undefined ? (
    <>{props.children}</>
  ) : (
    <Traced origin={origin}>{props.children}</Traced>
  );
}

/** A result that is in no cell is quoted in place. */
function Traced(props: {
  origin: Origin | null;
  children: ReactNode;
}): JSX.Element {
  const { origin, children } = props;
  const trans = useTrans();
  const [open, setOpen] = useState(false);
  if (!origin) {
    const note = trans.__('No output, file or message shows this figure.');
    return (
      <span className="jp-sidecell-unsourced" title={note} role="note">
        {children}
      </span>
    );
  }
  const line = firstLine(origin.line, LONGEST_QUOTE);
  const from = origin.title ?? trans.__('Sent with your message');
  return (
    <span className="jp-sidecell-figure">
      {origin.cell ? (
        <CellLink
          {...origin.cell}
          title={trans.__('Go to the output: %1', line)}
        >
          {children}
        </CellLink>
      ) : (
        <LinkButton
          title={`${from}: ${line}`}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          {children}
        </LinkButton>
      )}
      {open && (
        <span className="jp-sidecell-hint">
          {' '}
          ({from}: <code>{line}</code>)
        </span>
      )}
    </span>
  );
}
