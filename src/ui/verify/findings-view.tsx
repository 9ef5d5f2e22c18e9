import React from 'react';
import { Finding, Findings } from '../../task/findings';
import { LinkButton } from '../controls/buttons';
import { useChat, useServices } from '../services';
import { showCell } from '../show-cell';
import { useTrans } from '../translation';
import { ChangedLines, Warnings } from './difference-view';

/** The cells of a run that warned or have other outputs. They stay in view while its card is folded. */
export function FindingsView({ notebook, cells, more }: Findings): JSX.Element {
  const { notebooks } = useServices();
  const { task } = useChat();
  const trans = useTrans();
  const path = notebook ?? task.workspace.path;
  return (
    <ul
      className="jp-sidecell-findings"
      aria-label={trans.__('Changed results and warnings')}
    >
      {cells.map(cell => (
        <Row
          key={cell.id}
          cell={cell}
          onReveal={() => showCell(notebooks, path, cell.id, trans)}
        />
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
