import { fingerprint } from '../base/fingerprint';

/** The longest tool name that every provider accepts. */
const LONGEST = 64;

/** A name for a server's tool that providers accept and that is not already `taken`. */
export function nativeName(
  server: string,
  tool: string,
  taken: ReadonlySet<string> = new Set()
): string {
  const name = `mcp_${clean(server)}_${clean(tool)}`;
  if (name.length <= LONGEST && !taken.has(name)) {
    return name;
  }
  const mark = `_${fingerprint(JSON.stringify([server, tool]))}`;
  const short = `mcp_${clean(server).slice(0, 16)}_${clean(tool)}`;
  return short.slice(0, LONGEST - mark.length) + mark;
}

function clean(name: string): string {
  return name.replace(/[^\w-]+/g, '_');
}
