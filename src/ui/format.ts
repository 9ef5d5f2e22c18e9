import { dollars } from '../task/dollars';
import { Usage } from '../task/message';

const COMPACT = new Intl.NumberFormat(undefined, { notation: 'compact' });

/** Such as "1.2K". */
export function shortCount(count: number): string {
  return COMPACT.format(count);
}

/** Such as "$0.004", or "$0.004+" if some requests have no price. Undefined if none has one. */
export function costOf({ cost, partlyPriced }: Usage): string | undefined {
  return cost === undefined
    ? undefined
    : dollars(cost) + (partlyPriced ? '+' : '');
}

/** Such as "0:07" or "1:02:03". */
export function clock(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const padded = (part: number): string => String(part % 60).padStart(2, '0');
  return hours
    ? `${hours}:${padded(minutes)}:${padded(seconds)}`
    : `${minutes}:${padded(seconds)}`;
}
