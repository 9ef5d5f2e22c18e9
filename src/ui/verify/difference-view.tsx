import { diffArrays } from 'diff';
import React, { ReactNode } from 'react';
import { Image } from '../../notebook/output';
import { Difference, DiffLine, ValueDifference } from '../../verify/report';
import { Lines } from '../code/lines';
import { useTrans } from '../translation';

const TAGS = { added: 'ins', removed: 'del', same: 'div' } as const;
/** A number stays whole. */
const PIECE = /[\p{L}\d]+(?:\.\d+)?|\s+|./gu;
const LISTED_COLUMNS = 8;
const LISTED_WARNINGS = 5;

export function ValueView({
  name,
  before,
  after,
  columns
}: ValueDifference): JSX.Element {
  const trans = useTrans();
  const listed =
    columns.slice(0, LISTED_COLUMNS).join(', ') +
    (columns.length > LISTED_COLUMNS ? ', …' : '');
  const how =
    before !== after
      ? trans.__('%1 in your kernel, %2 in the clean kernel', before, after)
      : listed
        ? trans.__('the clean kernel has other values in %1', listed)
        : trans.__('the clean kernel has other values');
  return (
    <p>
      {name ? <code>{name}</code> : trans.__('The value shown')}: {how}
    </p>
  );
}

/** What the two sides of a difference are called. There are none where nothing was before. */
interface Sides {
  before: string;
  after: string;
}

export function DifferenceView({
  lines,
  images,
  sides
}: Difference & { sides?: Sides }): JSX.Element {
  const trans = useTrans();
  return (
    <>
      {lines.length > 0 && (
        <ChangedLines lines={lines}>
          {sides && (
            <p className="jp-sidecell-hint">
              − {sides.before} &ensp; + {sides.after}
            </p>
          )}
        </ChangedLines>
      )}
      {images.map(({ before, after }, index) => (
        <div key={index} className="jp-sidecell-verify-images">
          {sides && <Figure image={before} caption={sides.before} />}
          <Figure image={after} caption={sides?.after ?? trans.__('Output')} />
        </div>
      ))}
    </>
  );
}

export function ChangedLines(props: {
  lines: DiffLine[];
  children?: ReactNode;
}): JSX.Element {
  const { lines, children } = props;
  return (
    <div className="jp-sidecell-diff">
      <Lines>
        {lines.map((line, index) => {
          const Tag = line.kind === 'gap' ? 'div' : TAGS[line.kind];
          return (
            <Tag key={index}>
              {line.kind === 'gap'
                ? '…'
                : marked(line, counterpart(lines, index))}
            </Tag>
          );
        })}
      </Lines>
      {children}
    </div>
  );
}

export function Warnings({ warnings }: { warnings: string[] }): JSX.Element {
  return (
    <>
      {warnings.slice(0, LISTED_WARNINGS).map((text, index) => (
        <p key={index} className="jp-sidecell-warning" title={text}>
          {text}
        </p>
      ))}
    </>
  );
}

function Figure({
  image,
  caption
}: {
  image?: Image;
  caption: string;
}): JSX.Element {
  const trans = useTrans();
  return (
    <figure>
      {image ? (
        <img
          className="jp-sidecell-image"
          src={`data:${image.mimeType};base64,${image.base64}`}
          alt={caption}
        />
      ) : (
        <p>{trans.__('No image')}</p>
      )}
      <figcaption className="jp-sidecell-hint">{caption}</figcaption>
    </figure>
  );
}

/** The text of the line that replaces a removed one, or that an added one replaces. */
function counterpart(lines: DiffLine[], index: number): string | undefined {
  const kind = lines[index]?.kind;
  const start = lines.findLastIndex(
    (line, at) => at < index && line.kind !== 'removed' && line.kind !== 'added'
  );
  const block = lines.slice(start + 1);
  const count = block.findIndex(line => line.kind !== 'removed');
  const other = block[index - start - 1 + (kind === 'added' ? -count : count)];
  const paired = new Set([kind, other?.kind]);
  return other &&
    'text' in other &&
    paired.has('added') &&
    paired.has('removed')
    ? other.text
    : undefined;
}

/** A line with the words marked that its counterpart lacks. */
function marked(
  { text }: { text: string },
  other: string | undefined
): ReactNode {
  if (other === undefined) {
    return text;
  }
  return diffArrays(text.match(PIECE) ?? [], other.match(PIECE) ?? [])
    .filter(part => !part.added)
    .map(({ value, removed }, index) =>
      removed && value.join('').trim() ? (
        <mark key={index}>{value.join('')}</mark>
      ) : (
        value.join('')
      )
    );
}
