import { Widget } from '@lumino/widgets';
import { ReactNode, useLayoutEffect, useState } from 'react';
import { createPortal } from 'react-dom';
import { addToCell, Place, removeFromCell } from '../../lab/inline/cell-slot';
import { keepFocus } from '../focus';
import { useInline } from './context';

interface Props {
  /** Null stands for the first cell. */
  cellId: string | null;
  place: Place;
  /** A class for the cell, for as long as the slot is there. */
  mark?: string;
  children: ReactNode;
}

/** Draws its children inside a cell. Focus that it holds when it goes is left with that cell. */
export function Slot({
  cellId,
  place,
  mark,
  children
}: Props): JSX.Element | null {
  const cell = useInline().layer.cell(cellId);
  const [host, setHost] = useState<Widget>();
  useLayoutEffect(() => {
    if (!cell) {
      return undefined;
    }
    const widget = new Widget();
    const release = keepFocus(widget.node);
    void addToCell(cell, widget, place).then(added => added && setHost(widget));
    return () => {
      release();
      removeFromCell(cell, widget);
    };
  }, [cell, place]);
  useLayoutEffect(() => {
    if (!mark) {
      return undefined;
    }
    cell?.addClass(mark);
    return () => cell?.removeClass(mark);
  }, [cell, mark]);
  return host && !host.isDisposed ? createPortal(children, host.node) : null;
}
