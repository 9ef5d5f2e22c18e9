import React from 'react';
import { StaleFigure } from '../../figures/follow';
import { useTrans } from '../translation';

/** The figures of a Markdown cell whose outputs have changed. */
export function FiguresView({
  figures
}: {
  figures: StaleFigure[];
}): JSX.Element {
  const trans = useTrans();
  return (
    <>
      {figures.map(({ stated, now }) => (
        <p key={stated}>
          {now
            ? trans.__(
                'The text says %1, and the output now says %2.',
                stated,
                now
              )
            : trans.__(
                'The text says %1, which the output no longer shows.',
                stated
              )}
        </p>
      ))}
    </>
  );
}
