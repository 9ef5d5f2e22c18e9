import { Image, Output, textOf } from '../notebook/output';
import { terminalText } from '../base/plain-text';
import { maskText } from '../privacy/secrets';
import { htmlToMarkdown } from './html';
import { shortTraceback } from './traceback';

export const IMAGES_PER_RESULT = 4;

const UNSEEN = 'shown to the user; you have not seen it';
const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
/** Outputs are described often, and no result has room for a larger table. */
const MOST_ELEMENTS = 3000;
const SVG = 'image/svg+xml';
const INTERACTIVE: [RegExp, string][] = [
  [/plotly/, 'Plotly figure'],
  [/widget-view/, 'Widget'],
  [/vega/, 'Vega chart'],
  [/bokeh|holoviews/, 'Bokeh chart']
];
/** What Python prints for an object that has only a rich form. */
const BARE_OBJECT = /^<[\w.]+( object)?( at 0x[\da-f]+)?>$/i;

export interface DescribedOutputs {
  text: string;
  images: Image[];
}

/** Outputs as plain text. The first `attach` images come along, and the text numbers them. */
export function describeOutputs(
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
      return output.name === 'stderr' && text ? `[stderr] ${text}` : text;
    }
    const image = imageIn(output.data);
    if (image && images.length < attach) {
      return `[Image ${images.push(image)}]`;
    }
    return image ? `[Image, ${UNSEEN}]` : describeBundle(output.data);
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

function describeBundle(data: Record<string, unknown>): string {
  const types = Object.keys(data);
  const interactive = INTERACTIVE.find(([pattern]) =>
    types.some(type => pattern.test(type))
  );
  if (interactive) {
    return `[${interactive[1]}, ${UNSEEN}]`;
  }
  const plain = terminalText(textOf(data['text/plain']) ?? '').trimEnd();
  const rich = types.filter(type => type !== 'text/plain');
  if (rich.length === 0 || (plain && !BARE_OBJECT.test(plain))) {
    return plain;
  }
  return (
    textOf(data['text/markdown'] ?? data['text/latex']) ??
    JSON.stringify(data['application/json']) ??
    (htmlToMarkdown(textOf(data['text/html']) ?? '', {
      mostElements: MOST_ELEMENTS
    }) ||
      `[${rich.join(', ')} output, ${UNSEEN}]`)
  );
}
