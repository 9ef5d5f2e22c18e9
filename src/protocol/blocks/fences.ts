const OPENING = /^( *)(`{3,}|~{3,})[ \t]*\{?([\w+#-]*)[^`]*$/;

/** A fenced block of a reply. */
export interface Block {
  /** The word after the opening fence, in lower case. */
  tag: string;
  code: string;
  /** The offset of the opening fence. */
  start: number;
}

/** The fenced blocks of a text, without any that another one quotes. The last may still be open. */
export function blocksIn(text: string): Block[] {
  const blocks: Block[] = [];
  let open: { block: Block; fence: string; indent: number } | undefined;
  let offset = 0;
  for (const line of text.split('\n')) {
    const opening = open ? null : OPENING.exec(line);
    if (opening) {
      const [, indent = '', fence = '', tag = ''] = opening;
      const block = { tag: tag.toLowerCase(), code: '', start: offset };
      open = { block, fence, indent: indent.length };
      blocks.push(block);
    } else if (open && closes(line, open.fence, open.indent)) {
      open = undefined;
    } else if (open) {
      const margin = Math.min(open.indent, indentOf(line));
      open.block.code += `${line.slice(margin).replace(/\r$/, '')}\n`;
    }
    offset += line.length + 1;
  }
  return blocks.map(block => ({
    ...block,
    code: block.code.replace(/^\s*\n/, '').trimEnd()
  }));
}

/** A block that `blocksIn` reads back as this code. */
export function fenced(tag: string, code: string): string {
  const inner = code.match(/`{3,}/g) ?? [];
  const longest = Math.max(2, ...inner.map(fence => fence.length));
  const fence = '`'.repeat(longest + 1);
  return `${fence}${tag}\n${code}\n${fence}`;
}

function closes(line: string, fence: string, indent: number): boolean {
  const mark = line.trim();
  return (
    mark.startsWith(fence) &&
    /^(`+|~+)$/.test(mark) &&
    indentOf(line) < indent + 4
  );
}

function indentOf(line: string): number {
  return line.length - line.replace(/^ +/, '').length;
}
