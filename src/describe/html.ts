import TurndownService from 'turndown';

const CLUTTER = new Set(
  'SCRIPT STYLE NOSCRIPT TEMPLATE SVG IFRAME NAV FOOTER BUTTON SELECT DIALOG'.split(
    ' '
  )
);
const MAIN = 'main:not([hidden]), [role=main]';
/** The conversion blocks the page, for about a second at this size. */
const MOST_ELEMENTS = 40_000;

/**
 * The content of a web page or an HTML output. Turndown parses it into an inert document, which
 * loads and runs nothing. Relative links start at `base`.
 */
export function htmlToMarkdown(
  html: string,
  {
    base,
    mostElements = MOST_ELEMENTS
  }: { base?: string; mostElements?: number }
): string {
  const converter = new TurndownService({
    headingStyle: 'atx',
    codeBlockStyle: 'fenced'
  });
  // Do not escape Markdown: a model would copy "read\_csv" into its code.
  converter.escape = text => text;
  // Of two rules that match, the later one wins.
  const rules = {
    ...contentRules(base),
    ...TABLE_RULES,
    item: listItemRule(),
    clutter: clutterRule()
  };
  Object.entries(rules).forEach(([name, rule]) =>
    converter.addRule(name, rule)
  );
  const start = withinElementLimit(html, mostElements);
  const markdown = converter.turndown(start).replace(/\n\n +\n\n/g, '\n\n');
  return start.length < html.length
    ? `${markdown.trim()}\n\n[… the rest is too large to convert; load it with code …]`
    : markdown.trim();
}

function withinElementLimit(html: string, mostElements: number): string {
  let count = 0;
  for (const { index } of html.matchAll(/<[a-z]/gi)) {
    if (++count > mostElements) {
      return html.slice(0, index);
    }
  }
  return html;
}

type Rules = Record<string, TurndownService.Rule>;

function contentRules(base?: string): Rules {
  return {
    title: { filter: 'title', replacement: title => `Title: ${title}\n\n` },
    link: {
      filter: 'a',
      replacement(content, link) {
        const text = oneLine(content);
        const target = webAddress(link.getAttribute('href'), base);
        const isMarker = /^[#¶§]?$/.test(text);
        return isMarker ? '' : target ? `[${text}](${target})` : content;
      }
    },
    image: {
      filter: 'img',
      replacement(_, image) {
        const description = image.getAttribute('alt')?.trim();
        return description ? `(Image: ${description})` : '';
      }
    },
    // Highlighters leave out the <code> that Turndown's own rule looks for.
    code: {
      filter: 'pre',
      replacement(_, block) {
        const code = (block.textContent ?? '').replace(/\n$/, '');
        const fence = code.includes('```') ? '~~~~' : '```';
        return `\n\n${fence}\n${code}\n${fence}\n\n`;
      }
    }
  };
}

/** Turndown's own rule looks for each item among its siblings, which takes minutes in a long list. */
function listItemRule(): TurndownService.Rule {
  const numbers = new Map<HTMLElement, number>();
  return {
    filter: 'li',
    replacement(content, { parentElement: list }) {
      let mark = '- ';
      if (list?.nodeName === 'OL') {
        const number =
          numbers.get(list) ?? (Number(list.getAttribute('start')) || 1);
        numbers.set(list, number + 1);
        mark = `${number}. `;
      }
      const indent = ' '.repeat(mark.length);
      return `${mark}${content.trim().replace(/\n(?=.)/g, `\n${indent}`)}\n`;
    }
  };
}

const TABLE_RULES: Rules = {
  table: {
    filter: 'table',
    replacement: content => `\n\n${content.replace(/\n+/g, '\n').trim()}\n\n`
  },
  row: {
    filter: 'tr',
    replacement(content, row) {
      const isFirst = row.closest('table')?.querySelector('tr') === row;
      const columns = isFirst ? (content.match(/ \|/g)?.length ?? 0) : 0;
      return `\n|${content}${isFirst ? `\n|${' --- |'.repeat(columns)}` : ''}\n`;
    }
  },
  cell: { filter: ['th', 'td'], replacement: tableCell }
};

function tableCell(content: string, cell: HTMLElement): string {
  const span = Math.min(Number(cell.getAttribute('colspan')) || 1, 50);
  const text = oneLine(content).replaceAll('|', '\\|');
  return ` ${text}${' |'.repeat(Math.max(1, span))}`;
}

/** Drops navigation and scripts, and everything outside the main element if the page has one. */
function clutterRule(): TurndownService.Rule {
  let main: Element | null | undefined;
  return {
    filter(node) {
      if (main === undefined) {
        main = rootOf(node).querySelector(MAIN) ?? null;
      }
      const beside =
        main &&
        node.nodeName !== 'TITLE' &&
        !main.contains(node) &&
        !node.contains(main);
      return (
        Boolean(beside) ||
        CLUTTER.has(node.nodeName.toUpperCase()) ||
        node.getAttribute('role') === 'navigation'
      );
    },
    replacement: () => ''
  };
}

function rootOf(node: HTMLElement): HTMLElement {
  return node.parentElement ? rootOf(node.parentElement) : node;
}

function webAddress(href: string | null, base?: string): string | undefined {
  if (!href || href.startsWith('#') || !URL.canParse(href, base)) {
    return undefined;
  }
  const url = new URL(href, base);
  return /^https?:$/.test(url.protocol) ? url.href : undefined;
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
