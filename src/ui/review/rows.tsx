import { PathExt } from '@jupyterlab/coreutils';
import React, { ReactNode } from 'react';
import { cellLine } from '../../describe/cell-line';
import { FileCopy } from '../../undo/documents';
import { Part } from '../../undo/parts';
import { CellReview } from '../../undo/review';
import { CallStep } from '../../undo/timeline';
import { cellName } from '../../verify/wording';
import { Code } from '../code/code-block';
import { Diff } from '../code/diff';
import { ActionButton, LinkButton } from '../controls/buttons';
import { useTrans } from '../translation';
import { DataChanges } from '../undo/data-changes';
import { DifferenceView, Warnings } from '../verify/difference-view';
import { useReview } from './context';

interface RowProps {
  /** Colours the edge. */
  kind: CellReview['kind'];
  label: string;
  head: ReactNode;
  children?: ReactNode;
}

function Row({ kind, label, head, children }: RowProps): JSX.Element {
  return (
    <li className="jp-sidecell-verify-cell" data-kind={kind} aria-label={label}>
      <div className="jp-sidecell-verify-row">{head}</div>
      {children}
    </li>
  );
}

export function RevertButton({ part }: { part: Part }): JSX.Element {
  const review = useReview();
  const trans = useTrans();
  return (
    <ActionButton
      disabled={review.locked}
      title={trans.__(
        'Put this back as it was before the task. Variables stay as they are.'
      )}
      onClick={() => review.revert((undo, confirm) => undo.part(part, confirm))}
    >
      {trans.__('Revert')}
    </ActionButton>
  );
}

export function CellRow(props: {
  notebook: string | undefined;
  cell: CellReview;
}): JSX.Element {
  const { notebook, cell } = props;
  const { id, kind, cellType, before, after, outputs, warnings } = cell;
  const review = useReview();
  const trans = useTrans();
  const name = cellName(cell, trans);
  const what = {
    insert: trans.__('Added'),
    edit: trans.__('Edited'),
    move: trans.__('Moved'),
    delete: trans.__('Deleted cell'),
    outputs: outputs ? trans.__('Other outputs') : trans.__('New warning')
  }[kind];
  const sides = { before: trans.__('Before the task'), after: trans.__('Now') };
  const head = (
    <>
      {kind !== 'delete' && (
        <LinkButton onClick={() => review.showCell(notebook, id)}>
          {name}
        </LinkButton>
      )}
      <strong>{what}</strong>
      <code>{before === after && cellLine(after)}</code>
      <RevertButton part={{ notebook, id }} />
    </>
  );
  return (
    <Row kind={kind} label={kind === 'delete' ? what : name} head={head}>
      <TextChange
        before={before}
        after={after}
        language={cellType === 'code' ? review.language : cellType}
      />
      {outputs && before !== after && (
        <p className="jp-sidecell-hint">{trans.__('Outputs')}</p>
      )}
      {outputs && (
        <DifferenceView
          {...outputs}
          sides={kind === 'insert' ? undefined : sides}
        />
      )}
      <Warnings warnings={warnings} />
    </Row>
  );
}

export function FileRow({ path, before, after }: FileCopy): JSX.Element {
  const review = useReview();
  const trans = useTrans();
  const kind = before === null ? 'insert' : after === null ? 'delete' : 'edit';
  const what = {
    insert: trans.__('Added'),
    edit: trans.__('Edited'),
    delete: trans.__('Deleted')
  }[kind];
  const head = (
    <>
      <LinkButton
        disabled={after === null}
        onClick={() => review.showFile(path)}
      >
        {path}
      </LinkButton>
      <strong>{what}</strong>
      <span className="jp-sidecell-spacer" />
      <RevertButton part={{ path }} />
    </>
  );
  return (
    <Row kind={kind} label={path} head={head}>
      <TextChange
        before={before ?? ''}
        after={after ?? ''}
        language={PathExt.extname(path).slice(1)}
      />
    </Row>
  );
}

/** Later steps build on a step's variables, so they go with it. */
export function DataRow({ step }: { step: CallStep }): JSX.Element {
  const { title, code, data = [] } = step;
  const review = useReview();
  const trans = useTrans();
  const head = (
    <>
      <strong>{title}</strong>
      <code>{cellLine(code ?? '')}</code>
      <ActionButton
        disabled={review.locked}
        title={trans.__(
          'Undo this step and all later ones, with their variables'
        )}
        onClick={() =>
          review.revert((undo, confirm) => undo.from(step, confirm))
        }
      >
        {trans.__('Undo from here')}
      </ActionButton>
    </>
  );
  return (
    <Row kind="outputs" label={title} head={head}>
      <DataChanges diff={{ data, more: step.moreData ?? 0 }} />
    </Row>
  );
}

function TextChange(props: {
  before: string;
  after: string;
  language: string;
}): JSX.Element | null {
  const { before, after, language } = props;
  if (before === after) {
    return null;
  }
  return before.trim() ? (
    <Diff {...props} />
  ) : (
    <Code code={after} language={language} />
  );
}
