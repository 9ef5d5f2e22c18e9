import { firstLine } from '../../base/plain-text';
import { maskSecrets } from '../../privacy/secrets';

const LONGEST_LABEL = 60;
const NAMES_TOLD = 8;
const AXES_TOLD = 10;
const ISO_DATE = /^\d{4}-\d\d-\d\d(?:[T ]\d|$)/;
const ZERO_TIME = /[T ]00:00(?::00)?(?:\.0+)?Z?$|\.0+Z?$/;

export type Values = ArrayLike<unknown> & Iterable<unknown>;

/** What one series shows along a channel, such as x or colour. */
export interface Axis {
  channel: string;
  title?: string;
  /** Unless it is linear. */
  scale?: string;
  /** The ends that the code has set. */
  limits?: readonly unknown[];
  /** What is made of the values before they are drawn, such as "sum of price". */
  derived?: string;
  /** Whether numbers are milliseconds since 1970. */
  time?: boolean;
  values?: Values;
}

export interface Series {
  kind: string;
  name?: string;
  axes: Axis[];
}

/** An interactive chart, whichever library made it. */
export interface Chart {
  library: string;
  title?: string;
  series: Series[];
  /** Faults that show in the data, such as a column that does not exist. */
  faults?: string[];
}

/** A chart's title, kinds of series, axes and ranges, read from its data. */
export function chartText({ library, title, series, faults }: Chart): string {
  const head = `${library} chart${title ? ` ${quoted(title)}` : ''}`;
  const names = series.flatMap(({ name }) => name || []);
  const axes = groupedAxes(series).map(axisText);
  const lines = [
    `${head}: ${kindsText(series) || 'empty'}`,
    names.length > 0 ? `series: ${listText(new Set(names))}` : '',
    ...axes.slice(0, AXES_TOLD),
    axes.length > AXES_TOLD ? `${axes.length - AXES_TOLD} more axes` : '',
    ...new Set([...(faults ?? []), ...emptiness(series)].map(warning))
  ];
  return `[${lines.filter(Boolean).join('\n')}]`;
}

/** Secrets are masked before the cut, since a part of one is not recognised. */
export function quoted(text: string): string {
  const line = maskSecrets(text).replace(/\s+/g, ' ');
  return `"${firstLine(line, LONGEST_LABEL)}"`;
}

function warning(fault: string): string {
  return `WARNING: ${fault}`;
}

function kindsText(series: readonly Series[]): string {
  const counts = new Map<string, number>();
  series.forEach(({ kind }) => counts.set(kind, (counts.get(kind) ?? 0) + 1));
  return [...counts]
    .map(([kind, count]) => (count > 1 ? `${kind} ×${count}` : kind))
    .join(', ');
}

function emptiness(series: readonly Series[]): string[] {
  const empty = series.filter(({ axes }) =>
    axes.some(({ values }) => values && !hasAny(values))
  ).length;
  if (empty === 0) {
    return [];
  }
  return empty === series.length
    ? ['it has no data to draw']
    : [`${empty} of its ${series.length} series have no data to draw`];
}

function hasAny(values: Values): boolean {
  return Array.prototype.some.call(values, value => !isMissing(value));
}

function isMissing(value: unknown): boolean {
  return value === null || value === undefined || Number.isNaN(value);
}

type Group = [Axis, ...Axis[]];

/** Series and panels that read alike share one line. */
function groupedAxes(series: readonly Series[]): Group[] {
  const groups = new Map<string, Group>();
  for (const axis of series.flatMap(({ axes }) => axes)) {
    const key = JSON.stringify({ ...axis, values: undefined });
    const group = groups.get(key);
    if (group) {
      group.push(axis);
    } else {
      groups.set(key, [axis]);
    }
  }
  return [...groups.values()];
}

function axisText(group: Group): string {
  const [{ channel, title, scale, limits, derived, time }] = group;
  const ends = limits?.map(end =>
    isMissing(end) ? '…' : valueText(end, time)
  );
  const notes = [
    scale && `${scale} scale`,
    ends && `axis set to ${ends.join(' to ')}`,
    derived
  ].filter(Boolean);
  const label = [
    channel,
    title && quoted(title),
    notes.length > 0 && `(${notes.join('; ')})`
  ].filter(Boolean);
  const range = rangeText(
    group.flatMap(({ values }) => (values ? [values] : [])),
    time
  );
  return [label.join(' '), range]
    .filter(Boolean)
    .join(derived ? ', from ' : ': ');
}

/** The lowest and highest number or date, or else the categories. */
function rangeText(columns: readonly Values[], time = false): string {
  let [count, missing, low, high] = [0, 0, Infinity, -Infinity];
  const texts = new Set<string>();
  for (const column of columns) {
    count += column.length;
    for (const value of column) {
      if (isMissing(value)) {
        missing++;
      } else if (typeof value === 'number') {
        low = Math.min(low, value);
        high = Math.max(high, value);
      } else {
        texts.add(typeof value === 'string' ? value : JSON.stringify(value));
      }
    }
  }
  const parts = [
    low <= high && `${valueText(low, time)} to ${valueText(high, time)}`,
    texts.size > 0 && textsRange(texts)
  ].filter(Boolean);
  const size = `${count} value${count === 1 ? '' : 's'}${missing > 0 ? `, ${missing} missing` : ''}`;
  return columns.length > 0 ? [size, ...parts].join(', ') : '';
}

function textsRange(texts: ReadonlySet<string>): string {
  const all = [...texts];
  if (!all.every(text => ISO_DATE.test(text))) {
    return `${texts.size} distinct: ${listText(texts)}`;
  }
  all.sort();
  return `${valueText(all[0])} to ${valueText(all.at(-1))}`;
}

function listText(texts: ReadonlySet<string>): string {
  const shown = [...texts].slice(0, NAMES_TOLD).map(quoted);
  return shown.join(', ') + (texts.size > shown.length ? ', …' : '');
}

function valueText(value: unknown, time = false): string {
  if (typeof value === 'number') {
    const date = time ? new Date(value).toJSON() : null;
    const rounded = Number.isInteger(value) ? value : +value.toPrecision(6);
    return date ? valueText(date) : String(rounded);
  }
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return ISO_DATE.test(text) ? text.replace(ZERO_TIME, '') : quoted(text);
}
