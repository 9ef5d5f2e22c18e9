import React from 'react';
import { Image } from '../../notebook/output';
import { firstLine } from '../../base/plain-text';
import { shortTraceback } from '../../describe/traceback';
import { CellResult, Difference, needsFix } from '../../verify/report';
import { Lines } from '../code/lines';
import { ActionButton, LinkButton } from '../controls/buttons';
import { useTrans } from '../translation';

const TAGS = { added: 'ins', removed: 'del', same: 'div' } as const;

export interface CellActions {
  onReveal: (result: CellResult) => void;
  onFix: (result: CellResult) => void;
}

/** One cell of the report, with what went wrong in it. */
export function ResultView({
  result,
  onReveal,
  onFix
}: { result: CellResult } & CellActions): JSX.Element {
  const trans = useTrans();
  const { position, source, status, failure, difference, partial } = result;
  const name = trans.__('Cell %1', position);
  const labels = {
    same: trans.__('Same'),
    different: trans.__('Different'),
    error: trans.__('Failed'),
    skipped: trans.__('Skipped'),
    'not-run': trans.__('Not run')
  };
  return (
    <li
      className="jp-sidecell-verify-cell"
      data-status={status}
      aria-label={name}
    >
      <div className="jp-sidecell-verify-row">
        <LinkButton onClick={() => onReveal(result)}>{name}</LinkButton>
        <strong>{labels[status]}</strong>
        <code>{firstLine(source, 120)}</code>
        {needsFix(result) && (
          <ActionButton onClick={() => onFix(result)}>
            {trans.__('Fix this')}
          </ActionButton>
        )}
      </div>
      {failure && (
        <Lines>
          {shortTraceback(failure)
            .split('\n')
            .map((line, index) => (
              <div key={index}>{line}</div>
            ))}
        </Lines>
      )}
      {status === 'error' && !failure && (
        <p>{trans.__('The kernel died or was shut down in this cell.')}</p>
      )}
      {difference && <DifferenceView {...difference} />}
      {partial && (
        <p className="jp-sidecell-hint">
          {trans.__('The output is very long. Only its start was compared.')}
        </p>
      )}
    </li>
  );
}

function DifferenceView({ lines, images }: Difference): JSX.Element {
  const trans = useTrans();
  return (
    <>
      {lines.length > 0 && (
        <div className="jp-sidecell-diff">
          <Lines>
            {lines.map((line, index) => {
              const Tag = line.kind === 'gap' ? 'div' : TAGS[line.kind];
              return (
                <Tag key={index}>{line.kind === 'gap' ? '…' : line.text}</Tag>
              );
            })}
          </Lines>
          <p className="jp-sidecell-hint">
            {trans.__('− in the notebook, + in the clean kernel')}
          </p>
        </div>
      )}
      {images.map(({ before, after }, index) => (
        <div key={index} className="jp-sidecell-verify-images">
          <Figure image={before} caption={trans.__('In the notebook')} />
          <Figure image={after} caption={trans.__('In the clean kernel')} />
        </div>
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
