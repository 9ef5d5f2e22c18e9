import { Image, Output, textOf } from '../notebook/output';
import { terminalText } from '../base/plain-text';
import { maskText } from '../privacy/secrets';
import { WIDGET_TEXT, WIDGET_VIEW } from '../notebook/widgets';
import { describeCharts } from './charts';
import { DRAWING_FAULT } from './charts/drawn';
import { htmlToMarkdown } from './html';
import { withoutBorders } from './polars-table';
import { shortQuotes, shortTraceback } from './traceback';

export const IMAGES_PER_RESULT = 4;

const UNSEEN = 'shown to the user; you have not seen it';
const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
/** Outputs are described often, and no result has room for a larger table. */
const MOST_ELEMENTS = 3000;
const SVG = 'image/svg+xml';
/** What Bokeh and HoloViews send ahead of a chart: their scripts, and an empty place for it. */
const LOADER = /(bokehjs|holoviews)_load/;
const EMPTY_PLACE = /^\s*<div [^>]*data-root-id[^>]*><\/div>\s*$/;
/** What Python prints for an object that has only a rich form. */
const BARE_OBJECT = /^<(?:[\w.]+( object)?( at 0x[\da-f]+)?|class '[\w.]+')>$/i;

export interface DescribedOutputs {
  text: string;
  images: Image[];
}

/** Outputs for the model, which needs no layout. */
export function describeOutputs(
  outputs: readonly Output[],
  attach = 0
): DescribedOutputs {
  const { text, images } = describeAsShown(outputs, attach);
  return { text: withoutBorders(text), images };
}

/** Outputs as plain text. The first `attach` images come along, and the text numbers them. */
export function describeAsShown(
  outputs: readonly Output[],
  attach = 0
): DescribedOutputs {
  const images: Image[] = [];
  const parts = joinStreams(outputs).map(output => {
    if (output.output_type === 'error') {
      return shortTraceback(output);
    }
    if (output.output_type === 'stream') {
      const text = terminalText(output.text).trimEnd();
      return output.name === 'stderr' && text
        ? `[stderr] ${shortQuotes(text)}`
        : text;
    }
    const image = imageIn(output.data);
    const attached =
      image && images.length < attach && `[Image ${images.push(image)}]`;
    const charts = describeCharts(output.data);
    if (charts) {
      return `${charts}\n${attached || withoutPicture(output.data)}`;
    }
    return (
      attached || (image ? `[Image, ${UNSEEN}]` : describeBundle(output.data))
    );
  });
  return { text: maskText(parts.filter(Boolean).join('\n')), images };
}

function joinStreams(outputs: readonly Output[]): Output[] {
  const joined: Output[] = [];
  for (const output of outputs) {
    const last = joined.at(-1);
    if (
      output.output_type === 'stream' &&
      last?.output_type === 'stream' &&
      last.name === output.name
    ) {
      last.text += output.text;
    } else {
      joined.push({ ...output });
    }
  }
  return joined;
}

function imageIn(data: Record<string, unknown>): Image | undefined {
  for (const mimeType of IMAGE_TYPES) {
    const base64 = textOf(data[mimeType]);
    if (base64) {
      return { mimeType, base64 };
    }
  }
  const svg = textOf(data[SVG]);
  return svg ? { mimeType: SVG, base64: toBase64(svg) } : undefined;
}

function toBase64(text: string): string {
  const bytes = new TextEncoder().encode(text);
  return btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(''));
}

function withoutPicture(data: Record<string, unknown>): string {
  const fault = textOf(data[DRAWING_FAULT]);
  return fault
    ? `WARNING: the user sees no chart: ${fault}`
    : '[That is read from its data. You have not seen it drawn.]';
}

function describeWidget(data: Record<string, unknown>): string {
  const text = markdownOf(data[WIDGET_TEXT]).replace(/\s*\n\s*/g, '\n');
  // Progress bars pad their figures with spaces of a digit's width.
  return text
    ? `[Widget: ${text.replace(/[ \u2007]+/g, ' ')}]`
    : `[Widget, ${UNSEEN}]`;
}

function markdownOf(html: unknown): string {
  return htmlToMarkdown(textOf(html) ?? '', { mostElements: MOST_ELEMENTS });
}

function describeBundle(data: Record<string, unknown>): string {
  const types = Object.keys(data);
  if (WIDGET_VIEW in data) {
    return describeWidget(data);
  }
  if (
    types.some(type => LOADER.test(type)) ||
    EMPTY_PLACE.test(textOf(data['text/html']) ?? '')
  ) {
    return '';
  }
  const plain = terminalText(textOf(data['text/plain']) ?? '').trimEnd();
  const rich = types.filter(type => type !== 'text/plain');
  if (rich.length === 0 || (plain && !BARE_OBJECT.test(plain))) {
    return plain;
  }
  // A table that comes in both forms is shorter from HTML.
  const latex = 'text/html' in data ? undefined : data['text/latex'];
  return (
    textOf(data['text/markdown'] ?? latex) ??
    JSON.stringify(data['application/json']) ??
    (markdownOf(data['text/html']) || `[${rich.join(', ')} output, ${UNSEEN}]`)
  );
}
