import React, { createContext, ReactNode, useContext, useState } from 'react';
import type { Origin, Origins } from '../../agent/answer/origins';
import { firstLine } from '../../base/plain-text';
import { figuresIn } from '../../describe/figures';
import { LinkButton } from '../controls/buttons';
import { useTrans } from '../translation';
import { CellLink } from './link';

const LONGEST_QUOTE = 200;
/** A line may break on either side of a button, which would part a figure from its sign or its comma. */
const LEAD = /[-−+±([\p{Sc}]{1,3}$/u;
const TAIL = /^[.,;:)\]]{1,3}/;

export const OriginsContext = createContext<Origins | undefined>(undefined);

/** A piece of a reply, whose figures lead to their outputs or are marked as having none. */
export function Figures({ text }: { text: string }): JSX.Element {
  const origins = useContext(OriginsContext);
  const nodes: ReactNode[] = [];
  let end = 0;
  for (const figure of origins?.size ? figuresIn(text) : []) {
    const origin = origins?.get(figure.text);
    if (origin !== undefined) {
      const start = figure.offset;
      const stop = start + figure.text.length;
      const before = text.slice(end, start);
      const lead = LEAD.exec(before)?.[0] ?? '';
      const tail = TAIL.exec(text.slice(stop))?.[0] ?? '';
      nodes.push(
        before.slice(0, before.length - lead.length),
        <span key={start} className="jp-sidecell-unbroken">
          {lead}
          <Traced origin={origin}>{figure.text}</Traced>
          {tail}
        </span>
      );
      end = stop + tail.length;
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
