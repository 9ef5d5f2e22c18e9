import { Usage } from '../task/message';

const COMPACT = new Intl.NumberFormat(undefined, { notation: 'compact' });

/** Such as "1.2K". */
export function shortCount(count: number): string {
  return COMPACT.format(count);
}

/** Such as "$0.004". Undefined where the model's price is not known. */
export function costOf({ cost }: Usage): string | undefined {
  return cost?.toLocaleString(undefined, {
    style: 'currency',
    currency: 'USD',
    ...(cost > 0 && cost < 0.01 ? { maximumSignificantDigits: 1 } : {})
  });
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
