import React, { ReactNode } from 'react';
import { Conversation } from '../../agent/conversation';
import { Translation } from '../../base/translation';
import { NotebookReview, Review } from '../../undo/review';
import { Banner } from '../controls/banner';
import { ActionButton } from '../controls/buttons';
import { useTrans } from '../translation';
import { Limits } from '../undo/limits';
import { useReview } from './context';
import { CellRow, DataRow, FileRow, RevertButton } from './rows';

interface Props {
  conversation: Conversation;
  review: Review;
}

/** A whole task, from its start to now. */
export function ReviewView({ conversation, review }: Props): JSX.Element {
  const { notebooks, files, data, lasting } = review;
  const { root, running } = conversation;
  const trans = useTrans();
  return (
    <>
      <div className="jp-sidecell-verify-row">
        <h2>{root.log.state.title || trans.__('Review')}</h2>
        <WholeTask conversation={conversation} />
      </div>
      <p role="status">{summaryOf(review, trans)}</p>
      {running && (
        <Banner
          kind="info"
          text={trans.__(
            'Sidecell is still working. You can take changes back once it has stopped.'
          )}
        />
      )}
      {notebooks.map(it => (
        <NotebookSection
          key={it.path ?? ''}
          {...it}
          own={root.workspace.path}
        />
      ))}
      <Section title={trans.__('Files')}>
        {files.map(file => (
          <FileRow key={file.path} {...file} />
        ))}
      </Section>
      <Section title={trans.__('Data changes')}>
        {data.map(step => (
          <DataRow key={step.id} step={step} />
        ))}
      </Section>
      {lasting.length > 0 && (
        <section>
          <h3>{trans.__('What cannot be taken back')}</h3>
          <Limits limits={lasting} />
        </section>
      )}
    </>
  );
}

function WholeTask({ conversation }: Pick<Props, 'conversation'>): JSX.Element {
  const review = useReview();
  const trans = useTrans();
  const { inEffect, lastUndo } = conversation.undo.timeline;
  const [first] = inEffect;
  return (
    <>
      <ActionButton
        disabled={review.locked || !lastUndo}
        title={trans.__('Bring back what you last reverted or undid')}
        onClick={() => review.revert((undo, confirm) => undo.redo(confirm))}
      >
        {trans.__('Redo')}
      </ActionButton>
      <ActionButton
        disabled={review.locked || !first}
        onClick={() =>
          first && review.revert((undo, confirm) => undo.from(first, confirm))
        }
      >
        {trans.__('Undo the whole task')}
      </ActionButton>
    </>
  );
}

function NotebookSection(props: NotebookReview & { own: string }): JSX.Element {
  const { path, own, isNew, cells } = props;
  const trans = useTrans();
  return (
    <section>
      <div className="jp-sidecell-verify-row">
        <h3>{isNew ? trans.__('New notebook %1', path) : (path ?? own)}</h3>
        {isNew && path && <RevertButton part={{ path }} />}
      </div>
      <ol>
        {cells.map(cell => (
          <CellRow key={cell.id} notebook={path} cell={cell} />
        ))}
      </ol>
    </section>
  );
}

function Section(props: {
  title: string;
  children: ReactNode[];
}): JSX.Element | null {
  const { title, children } = props;
  return children.length > 0 ? (
    <section>
      <h3>{title}</h3>
      <ol>{children}</ol>
    </section>
  ) : null;
}

function summaryOf(review: Review, trans: Translation): string {
  const { notebooks, data } = review;
  const cells = notebooks.flatMap(it => it.cells);
  const edited = cells.filter(it => it.kind !== 'outputs').length;
  const files = review.files.length + notebooks.filter(it => it.isNew).length;
  const results = cells.filter(it => it.outputs && it.kind !== 'insert').length;
  const warnings = cells.flatMap(it => it.warnings).length;
  const variables = new Set(
    data.flatMap(step => step.data ?? []).map(line => line.name)
  ).size;
  const parts = [
    edited && trans._n('%1 cell changed', '%1 cells changed', edited),
    files && trans._n('%1 file changed', '%1 files changed', files),
    results && trans._n('%1 result differs', '%1 results differ', results),
    warnings && trans._n('%1 new warning', '%1 new warnings', warnings),
    variables &&
      trans._n(
        'data changed in %1 variable',
        'data changed in %1 variables',
        variables
      )
  ];
  return (
    parts.filter(Boolean).join(' · ') ||
    trans.__(
      'The cells, outputs and files that this task touched are as they were before it.'
    )
  );
}
