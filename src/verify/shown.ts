import { z } from 'zod';
import { Image, Output, textOf } from '../notebook/output';
import { describeCharts } from '../describe/charts';
import { describeAsShown } from '../describe/output-text';
import { terminalText } from '../base/plain-text';
import { isTransient } from './noise';
import { isLoggedWarning, splitWarnings } from './warnings';

/** How pandas, Polars and NumPy show that they have left values out. */
const ABBREVIATED =
  /^\[\d+ rows x \d+ columns\]$|\bLength: \d+, dtype|[│┆] … |[\d.\]],? \.\.\.,? +[-\d[]|^ +\.\.\.,?$/;
const SCRIPT = /<script\b[^]*?<\/script>|<style\b[^]*?<\/style>/gi;
const plotly = z.object({
  data: z.array(z.unknown()),
  layout: z.looseObject({}).optional()
});

export type TextKind = 'stdout' | 'stderr' | 'warnings' | 'displays';

/** What a cell shows, by kind. The order between kinds depends on when streams were flushed. */
export interface Shown extends Record<TextKind, string[]> {
  images: Image[];
  /** Why the user sees, or could see, more than this. */
  gap?: 'interactive' | 'abbreviated';
}

export function shownBy(outputs: readonly Output[]): Shown {
  const { warnings, rest } = splitWarnings(streamOf(outputs, 'stderr'));
  const displays = outputs.map(displayOf);
  const shown: Shown = {
    stdout: linesOf(streamOf(outputs, 'stdout')),
    stderr: linesOf(rest).filter(Boolean),
    warnings,
    displays: displays.flatMap(it =>
      typeof it === 'string' ? linesOf(it) : []
    ),
    images: displays.filter(it => typeof it !== 'string')
  };
  if (outputs.some(isInteractive)) {
    shown.gap = 'interactive';
  } else if (
    [...shown.stdout, ...shown.displays].some(it => ABBREVIATED.test(it))
  ) {
    shown.gap = 'abbreviated';
  }
  return shown;
}

/** The language's own warnings, and those that a logger printed. */
export function warningsOf({ warnings, stderr }: Shown): string[] {
  return [...warnings, ...new Set(stderr.filter(isLoggedWarning))];
}

function streamOf(outputs: readonly Output[], name: string): string {
  const chunks = outputs.map(output =>
    output.output_type === 'stream' && output.name === name ? output.text : ''
  );
  return terminalText(chunks.join(''));
}

function linesOf(text: string): string[] {
  const lines = text
    .split('\n')
    .map(line => line.trimEnd())
    .filter(line => !isTransient(line));
  return lines.slice(0, lines.findLastIndex(Boolean) + 1);
}

function displayOf(output: Output): string | Image {
  if (output.output_type === 'stream') {
    return '';
  }
  if (output.output_type === 'error') {
    return terminalText(`${output.ename}: ${output.evalue}`);
  }
  const data = z.record(z.string(), z.unknown()).parse(sorted(output.data));
  const entry = (type: string): unknown => entryOf(data, type);
  if (entry('widget-view')) {
    return '[Widget]';
  }
  // A library sends its own scripts only with the first chart of a session, so those do not count.
  if (isInteractive(output)) {
    return describeCharts(data) ?? '';
  }
  const chart = figureOf(entry('plotly')) ?? entry('vnd.vega');
  if (chart) {
    return JSON.stringify(chart, null, 1);
  }
  const { text, images } = describeAsShown([{ ...output, data }], 1);
  return images[0] ?? text;
}

function entryOf(data: Record<string, unknown>, type: string): unknown {
  return Object.entries(data).find(([name]) => name.includes(type))?.[1];
}

/** Whether only the browser knows what an output shows: a widget, a frame, or what a script draws. */
function isInteractive(output: Output): boolean {
  if (!('data' in output)) {
    return false;
  }
  const has = (type: string): boolean => Boolean(entryOf(output.data, type));
  const html = textOf(output.data['text/html']) ?? '';
  const drawn =
    /<script\b/i.test(html) && !/>\s*[^<\s]/.test(html.replace(SCRIPT, ''));
  return (
    has('widget-view') ||
    (!has('plotly') &&
      !has('vnd.vega') &&
      (has('javascript') || drawn || /<iframe\b/i.test(html)))
  );
}

/** Plotly's renderer writes sizes and ranges back into the layout, so its words and marks count. */
function figureOf(value: unknown): object | undefined {
  const figure = plotly.safeParse(value).data;
  if (!figure) {
    return undefined;
  }
  const { data, layout = {} } = figure;
  const titles = Object.entries(layout)
    .filter(([key]) => key !== 'template')
    .flatMap(([, part]) => textsIn(part));
  return { titles, shapes: layout.shapes, data };
}

function textsIn(value: unknown): unknown[] {
  return typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([key, item]: [string, unknown]) =>
        key === 'text' ? [item] : textsIn(item)
      )
    : [];
}

/** Saving a notebook sorts the keys of its JSON outputs. */
function sorted(value: unknown): unknown {
  if (Array.isArray(value)) {
    return value.map(sorted);
  }
  return typeof value === 'object' && value !== null
    ? Object.fromEntries(
        Object.entries(value)
          .sort(([a], [b]) => (a < b ? -1 : 1))
          .map(([key, item]) => [key, sorted(item)])
      )
    : value;
}
