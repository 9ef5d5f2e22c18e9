import React from 'react';
import { Limit } from '../../task/undo-facts';
import { useTrans } from '../translation';
import { limitText } from './limit-words';

export function Limits({ limits }: { limits: readonly Limit[] }): JSX.Element {
  const trans = useTrans();
  return (
    <ul className="jp-sidecell-limits">
      {limits.map((limit, index) => {
        const { what, why } = limitText(limit, trans);
        return (
          <li key={index}>
            <strong>{what}</strong>
            <div>{why}</div>
          </li>
        );
      })}
    </ul>
  );
}
