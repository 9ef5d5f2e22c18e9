import type {
  CallToolResult,
  ContentBlock,
  ReadResourceResult
} from '@modelcontextprotocol/client';
import { ToolResult } from '../tools/tool';
import { Image } from '../notebook/output';
import { IMAGES_PER_RESULT } from '../describe/output-text';

type Part = string | Image;

/** How many of a structured result's values are looked for in its text. */
const SAMPLED = 200;

export function callResult(result: CallToolResult): ToolResult {
  const { content, structuredContent: data, isError } = result;
  const parts = content.map(partOf);
  if (data !== undefined && !isRepeated(data, content)) {
    parts.push(JSON.stringify(data));
  }
  return { ...joined(parts), ...(isError && { failed: true }) };
}

export function resourceResult({ contents }: ReadResourceResult): ToolResult {
  const named = contents.length > 1;
  return joined(
    contents.flatMap(it => [...(named ? [`${it.uri}:`] : []), resourcePart(it)])
  );
}

function partOf(block: ContentBlock): Part {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'image':
      return { mimeType: block.mimeType, base64: block.data };
    case 'audio':
      return `[Audio (${block.mimeType}), which cannot be played here.]`;
    case 'resource_link':
      return `[Resource ${block.uri}: ${block.description ?? block.name}]`;
    case 'resource':
      return resourcePart(block.resource);
  }
}

function resourcePart(resource: ReadResourceResult['contents'][number]): Part {
  if ('text' in resource) {
    return resource.text;
  }
  const { blob, mimeType = 'application/octet-stream', uri } = resource;
  if (mimeType.startsWith('image/')) {
    return { mimeType, base64: blob };
  }
  const bytes = Uint8Array.from(atob(blob), byte => byte.charCodeAt(0));
  return /^text\/|json|xml|yaml/.test(mimeType)
    ? new TextDecoder().decode(bytes)
    : `[${uri} is ${bytes.length} bytes of ${mimeType}, which cannot be shown.]`;
}

function joined(parts: Part[]): ToolResult {
  const images = parts.filter(part => typeof part !== 'string');
  const lines = parts.filter(part => typeof part === 'string');
  if (images.length > IMAGES_PER_RESULT) {
    lines.push(`[Of ${images.length} images, ${IMAGES_PER_RESULT} are shown.]`);
  }
  const nothing = images.length > 0 ? '[Image]' : 'The result is empty.';
  return { text: lines.join('\n') || nothing, images };
}

/** Most servers send each result twice, as data and as text. The model needs only one of them. */
function isRepeated(data: unknown, content: ContentBlock[]): boolean {
  const said = content
    .map(block => (block.type === 'text' ? block.text : JSON.stringify(block)))
    .join('\n');
  return (
    content.length > 0 &&
    valuesIn(data)
      .slice(0, SAMPLED)
      .every(
        it => said.includes(String(it)) || said.includes(JSON.stringify(it))
      )
  );
}

function valuesIn(data: unknown): unknown[] {
  return typeof data === 'object' && data !== null
    ? Object.values(data).flatMap(valuesIn)
    : [data];
}
