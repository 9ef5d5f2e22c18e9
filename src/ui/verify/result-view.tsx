import React from 'react';
import { Translation } from '../../base/translation';
import { cellLine } from '../../describe/cell-line';
import { shortTraceback } from '../../describe/traceback';
import { CellResult, Gap, needsFix } from '../../verify/report';
import { cellName } from '../../verify/wording';
import { Lines } from '../code/lines';
import { ActionButton, LinkButton } from '../controls/buttons';
import { useTrans } from '../translation';
import { DifferenceView, ValueView, Warnings } from './difference-view';
import { FiguresView } from './figures-view';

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
  const { source, status, failure, difference, values, gap } = result;
  const name = cellName(result, trans);
  const labels = {
    same: trans.__('Same'),
    varies: trans.__('Varies'),
    'not-compared': trans.__('Not compared'),
    different: trans.__('Different'),
    error: trans.__('Failed'),
    skipped: trans.__('Skipped'),
    'not-run': trans.__('Not run'),
    stale: trans.__('Stale')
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
        <code>{cellLine(source)}</code>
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
      {difference && (
        <DifferenceView
          {...difference}
          sides={{
            before: trans.__('In the notebook'),
            after: trans.__('In the clean kernel')
          }}
        />
      )}
      {values?.map((value, index) => (
        <ValueView key={index} {...value} />
      ))}
      {result.figures && <FiguresView figures={result.figures} />}
      {result.warnings && <Warnings warnings={result.warnings} />}
      {status === 'varies' && (
        <p className="jp-sidecell-hint">
          {trans.__('This changes with each run, by chance or with the clock.')}
        </p>
      )}
      {gap && <p className="jp-sidecell-hint">{gapText(gap, trans)}</p>}
    </li>
  );
}

function gapText(gap: Gap, trans: Translation): string {
  return {
    'no-outputs': trans.__('It ran, but the notebook has no outputs of it.'),
    ignored: trans.__('It ran, and is tagged so that its outputs are ignored.'),
    interactive: trans.__(
      'What a widget or a script shows cannot be compared.'
    ),
    'too-long': trans.__(
      'The output is very long. Only its start was compared.'
    ),
    abbreviated: trans.__(
      'The rows shown are the same. Those left out could not be compared with your kernel.'
    ),
    'too-large': trans.__('One of its values is too large to compare.'),
    locked: trans.__(
      'Another kernel has locked its database. Close that connection, and verify again.'
    )
  }[gap];
}
