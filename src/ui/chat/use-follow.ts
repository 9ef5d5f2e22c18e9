import {
  RefObject,
  useCallback,
  useLayoutEffect,
  useRef,
  useState
} from 'react';

/** Pixels from the end that still count as being there. */
const SLACK = 4;

interface Follow {
  following: boolean;
  follow: (on: boolean) => void;
}

export function isAtEnd({
  scrollHeight,
  scrollTop,
  clientHeight
}: Element): boolean {
  return scrollHeight - scrollTop - clientHeight <= SLACK;
}

/** Keeps a viewport at the end of its growing content, until the user scrolls up. */
export function useFollow(
  viewport: RefObject<HTMLElement>,
  content: RefObject<HTMLElement>
): Follow {
  const [following, setFollowing] = useState(true);
  // Event handlers need the current state without waiting for the next render.
  const now = useRef({ following, top: 0 });
  const pin = useCallback(() => {
    const element = viewport.current;
    if (element && now.current.following) {
      element.scrollTop = element.scrollHeight;
      now.current.top = element.scrollTop;
    }
  }, [viewport]);
  const follow = useCallback(
    (on: boolean) => {
      now.current.following = on;
      setFollowing(on);
      pin();
    },
    [pin]
  );
  useLayoutEffect(pin);
  useLayoutEffect(() => {
    const element = viewport.current;
    if (!element || !content.current) {
      return undefined;
    }
    const onScroll = (): void => {
      const moved = element.scrollTop - now.current.top;
      now.current.top = element.scrollTop;
      if (moved !== 0 && moved > 0 === isAtEnd(element)) {
        follow(moved > 0);
      }
    };
    // React to the wheel itself, or a stream would pull the view back before a smooth
    // scroll starts.
    const onWheel = ({ deltaY }: WheelEvent): void => {
      if (deltaY < 0 && element.scrollTop > 0) {
        follow(false);
      }
    };
    const resizes = new ResizeObserver(() => {
      // A hidden panel has no size.
      if (element.clientHeight > 0) {
        follow(now.current.following || isAtEnd(element));
      }
    });
    resizes.observe(element);
    resizes.observe(content.current);
    element.addEventListener('scroll', onScroll);
    element.addEventListener('wheel', onWheel, { passive: true });
    return () => {
      resizes.disconnect();
      element.removeEventListener('scroll', onScroll);
      element.removeEventListener('wheel', onWheel);
    };
  }, [content, follow, viewport]);
  return { following, follow };
}
