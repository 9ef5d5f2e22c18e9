import type { Tokens } from 'marked';
import React, { Fragment, memo, ReactNode, useMemo, useState } from 'react';
import { RULE_TAG } from '../../modes/remember';
import { CodeBlock } from '../code/code-block';
import { RuleCard } from '../project/rule-card';
import { blocksOf, BlockStream, Token } from './blocks';
import { Figures, FormulaFigures, OriginsContext } from './figures';
import { Formula } from './formula';
import { Link } from './link';

interface Props {
  text: string;
  /** Whether more text is to come. */
  streaming?: boolean;
}

/**
 * A model's Markdown. Its tokens become React elements and never HTML, and an image
 * becomes a link, so the text can neither run nor fetch anything.
 */
export const Markdown = memo(function Markdown({ text, streaming }: Props) {
  const [stream] = useState(() => new BlockStream());
  const blocks = useMemo(
    () => (streaming ? stream.read(text) : blocksOf(text)),
    [stream, streaming, text]
  );
  return (
    <div className="jp-sidecell-markdown" dir="auto">
      {blocks.map((block, index) => (
        <Block key={index} token={block} />
      ))}
    </div>
  );
});

const Block = memo(function Block({ token }: { token: Token }) {
  return <>{nodeOf(token)}</>;
});

function nodesOf(tokens: readonly object[]): ReactNode {
  return tokens.map((token, index) => (
    <Fragment key={index}>{nodeOf(token as Token)}</Fragment>
  ));
}

function nodeOf(token: Token): ReactNode {
  switch (token.type) {
    case 'paragraph':
      return <p>{nodesOf(token.tokens)}</p>;
    case 'heading':
      return (
        <p role="heading" aria-level={Math.min(token.depth + 2, 6)}>
          {nodesOf(token.tokens)}
        </p>
      );
    case 'blockquote':
    case 'strong':
    case 'em':
      return <token.type>{nodesOf(token.tokens)}</token.type>;
    case 'del':
      // A single tilde usually means "about", not strikethrough.
      return token.raw.startsWith('~~') ? (
        <del>{nodesOf(token.tokens)}</del>
      ) : (
        <>~{nodesOf(token.tokens)}~</>
      );
    case 'list':
      return listOf(token);
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'table':
      return tableOf(token);
    case 'code':
      return codeOf(token);
    case 'codespan':
      return (
        <code>
          <Figures text={token.text} />
        </code>
      );
    case 'maths':
      return token.display ? (
        <Formula {...token} />
      ) : (
        <FormulaFigures tex={token.tex}>
          <Formula {...token} />
        </FormulaFigures>
      );
    case 'link':
      return (
        <Link href={token.href}>
          <OriginsContext.Provider value={undefined}>
            {nodesOf(token.tokens)}
          </OriginsContext.Provider>
        </Link>
      );
    case 'image':
      return <Link href={token.href}>{token.text || token.href}</Link>;
    case 'br':
    case 'hr':
      return <token.type />;
    case 'html':
      return htmlOf(token);
    case 'escape':
      return token.text;
    case 'text':
      return token.tokens ? (
        nodesOf(token.tokens)
      ) : (
        <Figures text={decoded(token.text)} />
      );
    default:
      return null;
  }
}

function codeOf({ text, lang = '', raw }: Tokens.Code): ReactNode {
  return lang === RULE_TAG && text.trim() ? (
    <RuleCard text={text} complete={/(```|~~~)\s*$/.test(raw)} />
  ) : (
    <CodeBlock code={text} language={lang} />
  );
}

function listOf({ ordered, start, items }: Tokens.List): ReactNode {
  const rows = items.map((item, index) => (
    <li key={index} data-task={item.task}>
      {nodesOf(item.tokens)}
    </li>
  ));
  return ordered ? <ol start={Number(start)}>{rows}</ol> : <ul>{rows}</ul>;
}

function tableOf({ header, rows }: Tokens.Table): ReactNode {
  const rowOf = (cells: Tokens.TableCell[], key = 0): ReactNode => (
    <tr key={key}>
      {cells.map(({ header, align, tokens }, index) => {
        const Cell = header ? 'th' : 'td';
        return (
          <Cell key={index} style={{ textAlign: align ?? 'start' }}>
            {nodesOf(tokens)}
          </Cell>
        );
      })}
    </tr>
  );
  return (
    <div className="jp-sidecell-table" tabIndex={0}>
      <table>
        <thead>{rowOf(header)}</thead>
        <tbody>{rows.map(rowOf)}</tbody>
      </table>
    </div>
  );
}

/** HTML is shown as written, except for `<br>`, which table cells need. */
function htmlOf({ raw, block }: Tokens.HTML | Tokens.Tag): ReactNode {
  if (/^<br *\/?>\s*$/i.test(raw)) {
    return <br />;
  }
  return block ? <p className="jp-sidecell-plain">{raw.trimEnd()}</p> : raw;
}

function decoded(text: string): string {
  return text.replace(/&#?\w+;/g, entity => {
    const { body } = new DOMParser().parseFromString(entity, 'text/html');
    return body.textContent || ' ';
  });
}
