import { useId, useLayoutEffect, useRef, useState } from 'react';

/** `refocus` gives the focus back to the button that began the edit. */
export type CloseEdit = (options: { refocus: boolean }) => void;

interface Editing {
  editing: boolean;
  /** Props for the button that begins the edit. */
  opener: { id: string; 'aria-expanded': boolean; onClick: () => void };
  onClose: CloseEdit;
}

/** The state of a text box that a button opens. */
export function useEditing(): Editing {
  const id = useId();
  const [editing, setEditing] = useState(false);
  const returning = useRef(false);
  useLayoutEffect(() => {
    if (!editing && returning.current) {
      document.getElementById(id)?.focus();
    }
  }, [editing, id]);
  return {
    editing,
    opener: { id, 'aria-expanded': editing, onClick: () => setEditing(true) },
    onClose({ refocus }) {
      returning.current = refocus;
      setEditing(false);
    }
  };
}
