import { z } from 'zod';
import { Image, Output } from '../notebook/output';
import { describeOutputs } from '../describe/output-text';
import { terminalText } from '../base/plain-text';
import { isTransient } from './noise';

/** A Python warning, with the line of code that it quotes. */
const WARNING = /^.{1,500}?:\d+: (\w*Warning:.*)\n?(?: {2}\S.*\n?)?/gm;
/** The second line of what R's `system.time` prints. */
const R_TIMES = /(?<=^ +user +system +elapsed *\n)[ \d.]+$/gm;
const plotly = z.object({ data: z.array(z.unknown()) });

/** What a cell shows, by kind. The order between kinds depends on when streams were flushed. */
export interface Shown {
  stdout: string[];
  stderr: string[];
  warnings: string[];
  displays: string[];
  images: Image[];
}

export function shownBy(outputs: readonly Output[]): Shown {
  const warnings: string[] = [];
  const stderr = streamOf(outputs, 'stderr').replace(
    WARNING,
    (_, warning: string) => {
      warnings.push(warning);
      return '';
    }
  );
  const displays = outputs.map(displayOf);
  return {
    stdout: linesOf(streamOf(outputs, 'stdout').replace(R_TIMES, '')),
    stderr: linesOf(stderr).filter(Boolean),
    warnings: [...new Set(warnings)],
    displays: displays.flatMap(it =>
      typeof it === 'string' ? linesOf(it) : []
    ),
    images: displays.filter(it => typeof it !== 'string')
  };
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
  const entry = (type: string): unknown =>
    Object.entries(data).find(([name]) => name.includes(type))?.[1];
  if (entry('widget-view')) {
    return '[Widget]';
  }
  // Plotly's renderer writes its own layout and a picture back into the notebook.
  const chart =
    plotly.safeParse(entry('plotly')).data?.data ?? entry('vnd.vega');
  if (chart) {
    return JSON.stringify(chart, null, 1);
  }
  const { text, images } = describeOutputs([{ ...output, data }], 1);
  return images[0] ?? text;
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
