/** When a cell ran, in milliseconds since 1970. */
export interface Period {
  start: number;
  end: number;
}

const MINUTE = 60_000;
/** Time zones differ by whole quarters of an hour, and lie within a day of each other. */
const ZONES = { step: 15 * MINUTE, reach: 14 * 60 * MINUTE };
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

const MONTH = `(?:${MONTHS.join('|')})[a-z]*`;
const TIME = String.raw`\d\d?:(?<minute>\d\d)(?::\d\d(?:[.,]\d+)?)?(?: ?[AP]M)?`;
const DATE = String.raw`\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|(?:[a-z]+day,? |[a-z]{3},? )?(?:\d\d? ${MONTH}|${MONTH} +\d\d?),?(?: [\d:]{8})? \d{4}`;
const STAMP = new RegExp(
  String.raw`(?<![\w:.])(?:(?<date>${DATE})(?:[ T,]+${TIME.replace('?<minute>', '?:')})?|${TIME})(?![\d:])`,
  'gi'
);

/** The reports of `%time` and `%timeit`, of Julia's `@time` and of R's `system.time`. */
const TIMINGS =
  /^(?:CPU times|Wall time): .*|^.{1,40} per loop\b.*|^ *[\d.]+ seconds \(.*allocation.*|(?<=^ +user +system +elapsed *\n)[ \d.]+$/gm;

/**
 * Where a text that was printed in some period shows the clock, as ranges of characters. Two runs
 * cannot reveal these places, since they fall on the same day and often in the same minute.
 */
export function clockRanges(text: string, period: Period): [number, number][] {
  const stamps = [...text.matchAll(STAMP)].filter(({ groups }) =>
    groups?.date
      ? isToday(groups.date, period)
      : isThisMinute(Number(groups?.minute), period)
  );
  return [...stamps, ...text.matchAll(TIMINGS)].map(match => [
    match.index,
    match.index + match[0].length
  ]);
}

/** In any time zone, since the kernel's may not be the user's. */
function isToday(date: string, { start, end }: Period): boolean {
  const named = MONTHS.findIndex(it => date.toLowerCase().includes(it)) + 1;
  const numbers = date.replace(/[\d:]{8}/, '').match(/\d+/g) ?? [];
  const key = (parts: number[]): string => parts.sort().join();
  const shown = key([...numbers.map(Number), ...(named ? [named] : [])]);
  return [start - ZONES.reach, start, end + ZONES.reach]
    .map(time => new Date(time))
    .some(
      day =>
        key([day.getUTCFullYear(), day.getUTCMonth() + 1, day.getUTCDate()]) ===
        shown
    );
}

function isThisMinute(minute: number, { start, end }: Period): boolean {
  const from = start - (start % MINUTE);
  const wait =
    (minute * MINUTE - (from % ZONES.step) + ZONES.step) % ZONES.step;
  return from + wait <= end;
}
