import { isObject } from '../base/json';

/**
 * The arguments that a tool wants repeated as headers, for routing. The official client leaves
 * them out in a browser, since CORS would refuse them, but these requests go through the companion.
 */
export function paramHeaders(
  schema: unknown,
  value: unknown
): Record<string, string> {
  if (!isObject(schema) || value === undefined || value === null) {
    return {};
  }
  const { properties, 'x-mcp-header': name } = schema;
  if (isObject(properties) && isObject(value)) {
    return Object.fromEntries(
      Object.entries(properties).flatMap(([key, inner]) =>
        Object.entries(paramHeaders(inner, value[key]))
      )
    );
  }
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return typeof name === 'string' && /^[\w!#$%&'*+.^`|~-]+$/.test(name)
    ? { [`Mcp-Param-${name}`]: encoded(text) }
    : {};
}

function encoded(text: string): string {
  if (/^(?!=\?base64\?)[!-~]([ -~]*[!-~])?$/.test(text)) {
    return text;
  }
  const bytes = [...new TextEncoder().encode(text)];
  return `=?base64?${btoa(bytes.map(byte => String.fromCharCode(byte)).join(''))}?=`;
}
