import React from 'react';
import { Finding, Findings } from '../../task/findings';
import { LinkButton } from '../controls/buttons';
import { reporting } from '../project/dialogs';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';
import { ChangedLines, Warnings } from './difference-view';

/** The cells of a run that warned or have other outputs. They stay in view while its card is folded. */
export function FindingsView({ notebook, cells, more }: Findings): JSX.Element {
  const { notebooks } = useServices();
  const { task } = useChat();
  const trans = useTrans();
  const reveal = (id: string): Promise<void> =>
    reporting(trans.__('The cell cannot be shown'), async () => {
      if (!(await notebooks.reveal(notebook ?? task.workspace.path, id))) {
        throw new Error(trans.__('It is no longer in the notebook.'));
      }
    });
  return (
    <ul
      className="jp-sidecell-findings"
      aria-label={trans.__('Changed results and warnings')}
    >
      {cells.map(cell => (
        <Row key={cell.id} cell={cell} onReveal={() => void reveal(cell.id)} />
      ))}
      {more > 0 && (
        <li>
          {trans._n(
            '%1 more cell differs or warned',
            '%1 more cells differ or warned',
            more
          )}
        </li>
      )}
    </ul>
  );
}

function Row(props: { cell: Finding; onReveal: () => void }): JSX.Element {
  const { start, differs, lines, images, warnings } = props.cell;
  const trans = useTrans();
  return (
    <li>
      <div className="jp-sidecell-verify-row">
        <strong>{differs ? trans.__('Differs') : trans.__('Warned')}</strong>
        <LinkButton title={trans.__('Go to the cell')} onClick={props.onReveal}>
          <code>{start}</code>
        </LinkButton>
      </div>
      {lines.length > 0 && <ChangedLines lines={lines} />}
      {images > 0 && (
        <p>{trans._n('%1 image differs', '%1 images differ', images)}</p>
      )}
      <Warnings warnings={warnings} />
    </li>
  );
}
