import { TranslationBundle } from '@jupyterlab/translation';
import { ReactWidget } from '@jupyterlab/ui-components';
import React from 'react';
import { CellResult, isOk, isVerified, needsFix } from '../../verify/report';
import { Verifier } from '../../verify/verifier';
import { progressOf, verdictOf } from '../../verify/wording';
import { Banner } from '../controls/banner';
import { ActionButton } from '../controls/buttons';
import { Fold } from '../controls/fold';
import { TranslationContext, useTrans } from '../translation';
import { useFrames } from '../use-frames';
import { CellActions, ResultView } from './result-view';

interface Props extends CellActions {
  verifier: Verifier;
  onVerify: () => void;
}

/** A notebook's latest verification, cell by cell. */
export function createReport(
  props: Props,
  trans: TranslationBundle
): ReactWidget {
  const widget = ReactWidget.create(
    <TranslationContext.Provider value={trans}>
      <Report {...props} />
    </TranslationContext.Provider>
  );
  widget.addClass('jp-sidecell-app');
  widget.addClass('jp-sidecell-verify-report');
  return widget;
}

function Report({ verifier, onVerify, ...actions }: Props): JSX.Element {
  const trans = useTrans();
  useFrames(verifier);
  const { results = [], running, current } = verifier;
  const notable = (it: CellResult): boolean =>
    needsFix(it) ||
    it.status === 'varies' ||
    it.warnings !== undefined ||
    (it.gap ?? 'no-outputs') !== 'no-outputs';
  const others = results.filter(result => !notable(result));
  const list = (some: CellResult[]): JSX.Element => (
    <ol>
      {some.map(result => (
        <ResultView key={result.id} result={result} {...actions} />
      ))}
    </ol>
  );
  return (
    <div className="jp-sidecell-view">
      <div className="jp-sidecell-verify-row">
        <Headline verifier={verifier} />
        <ActionButton onClick={running ? () => verifier.stop() : onVerify}>
          {running ? trans.__('Stop') : trans.__('Verify again')}
        </ActionButton>
      </div>
      {verifier.results && !current && (
        <Banner
          kind="warning"
          text={trans.__('The notebook has changed since this run began.')}
        />
      )}
      {current && !running && isOk(results) && (
        <p>
          {isVerified(results)
            ? trans.__(
                'From top to bottom in a clean kernel, no cell failed or gave other outputs.'
              )
            : trans.__(
                'From top to bottom in a clean kernel, no cell failed. Not every result could be confirmed.'
              )}
        </p>
      )}
      {list(results.filter(needsFix))}
      {list(results.filter(it => notable(it) && !needsFix(it)))}
      {others.length > 0 && (
        <Fold
          summary={
            others.length < results.length
              ? trans._n('%1 other cell', '%1 other cells', others.length)
              : trans._n('%1 cell', '%1 cells', others.length)
          }
        >
          {list(others)}
        </Fold>
      )}
    </div>
  );
}

function Headline({ verifier }: Pick<Props, 'verifier'>): JSX.Element {
  const trans = useTrans();
  const { results, running, current } = verifier;
  if (results && running) {
    return <h2>{progressOf(verifier, trans)}</h2>;
  }
  const outdated = !results || (!current && isOk(results));
  return (
    <h2>
      {outdated ? trans.__('Not verified') : verdictOf(results, trans).text}
    </h2>
  );
}
