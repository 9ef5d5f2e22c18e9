import { moveDownIcon } from '@jupyterlab/ui-components';
import React, {
  MouseEvent,
  ReactNode,
  useLayoutEffect,
  useRef,
  useState
} from 'react';
import { Boundary } from '../controls/boundary';
import { IconButton, LinkButton } from '../controls/buttons';
import { useTrans } from '../translation';
import { isAtEnd, useFollow } from './use-follow';

/** How many rows are rendered at first, and how many more are added on scrolling up. */
const WINDOW = 60;

/** Earlier rows are added when the user scrolls within this many pixels of the top. */
const MARGIN = 400;

interface Props {
  count: number;
  row: (index: number) => ReactNode;
  /** A counter. Each change scrolls to the end. */
  jumps: number;
}

/**
 * A list that renders only its latest rows, and adds earlier ones as the user scrolls up.
 * No row is removed while they read, so the scroll position and any half-typed reply
 * survive.
 */
export function Scroller({ count, row, jumps }: Props): JSX.Element {
  const trans = useTrans();
  const viewport = useRef<HTMLDivElement>(null);
  const list = useRef<HTMLOListElement>(null);
  const { following, follow } = useFollow(viewport, list);
  const latest = Math.max(0, count - WINDOW);
  const [held, setHeld] = useState(latest);
  const first = following ? latest : Math.min(held, latest);
  if (first !== held) {
    setHeld(first);
  }
  useLayoutEffect(() => follow(true), [follow, jumps]);

  // Keep the scroll position by hand: not all browsers anchor it, and none does at the very top.
  const anchor = useRef<{ row: Element; top: number }>();
  useLayoutEffect(() => {
    if (anchor.current) {
      const { row, top } = anchor.current;
      viewport.current?.scrollBy(0, row.getBoundingClientRect().top - top);
      anchor.current = undefined;
    }
  }, [first]);
  const showEarlier = (): void => {
    const row = list.current?.firstElementChild ?? undefined;
    anchor.current = row && { row, top: row.getBoundingClientRect().top };
    follow(false);
    setHeld(Math.max(0, first - WINDOW));
  };
  // Stop following the end when the user unfolds or edits something, so that it stays in place.
  const onClick = ({ target }: MouseEvent): void => {
    if ((target as Element).closest('[aria-expanded="false"]')) {
      follow(false);
    }
  };
  return (
    <div className="jp-sidecell-scroller">
      <div
        ref={viewport}
        role="region"
        aria-label={trans.__('Conversation')}
        tabIndex={0}
        onClickCapture={onClick}
        onScroll={({ currentTarget }) => {
          const nearTop = currentTarget.scrollTop < MARGIN;
          if (first > 0 && nearTop && !isAtEnd(currentTarget)) {
            showEarlier();
          }
        }}
      >
        {first > 0 && (
          <LinkButton onClick={showEarlier}>
            {trans.__('Show earlier messages')}
          </LinkButton>
        )}
        <ol ref={list}>
          {Array.from({ length: count - first }, (_, offset) => (
            <li key={first + offset}>
              <Boundary>{row(first + offset)}</Boundary>
            </li>
          ))}
        </ol>
      </div>
      {!following && (
        <IconButton
          icon={moveDownIcon}
          label={trans.__('Go to the latest message')}
          onClick={() => follow(true)}
        />
      )}
    </div>
  );
}
