import React, { useLayoutEffect, useRef } from 'react';
import { useServices } from '../services';
import { isSafeTex, MathsToken } from './maths';

/** Only formulas reach the typesetter, so it cannot mistake a price for one. */
export function Formula({ raw, tex, display }: MathsToken): JSX.Element {
  const { latexTypesetter } = useServices().rendermime;
  const host = useRef<HTMLSpanElement>(null);
  const typesetter = isSafeTex(tex) ? latexTypesetter : null;
  useLayoutEffect(() => {
    if (host.current) {
      host.current.textContent = display ? `\\[${tex}\\]` : `\\(${tex}\\)`;
      void typesetter?.typeset(host.current);
    }
  }, [display, tex, typesetter]);
  return typesetter ? (
    <span className="jp-sidecell-formula" data-display={display} ref={host} />
  ) : (
    <code>{raw}</code>
  );
}
