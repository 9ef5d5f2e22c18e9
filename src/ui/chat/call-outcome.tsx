import { launchIcon } from '@jupyterlab/ui-components';
import React from 'react';
import { withoutMarks } from '../../base/plain-text';
import { CellRef, EntryOf } from '../../task/entry';
import { CallRow } from '../../task/rows';
import { IconButton, LinkButton } from '../controls/buttons';
import { Markdown } from '../markdown/markdown';
import { Locked } from '../policy/locked';
import { reporting } from '../project/dialogs';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';
import { failureOf, wasRefused } from './call-words';
import { Thumbnail } from './thumbnail';

/** Looks the cell up by its id when clicked, and never guesses. */
export function CellLink(props: {
  cell: CellRef;
  onResult: (found: boolean) => void;
}): JSX.Element {
  const { cell, onResult } = props;
  const { notebooks } = useServices();
  const { task } = useChat();
  const trans = useTrans();
  const reveal = (): Promise<void> =>
    reporting(trans.__('The notebook could not be opened'), async () => {
      const path = cell.notebook ?? task.workspace.path;
      onResult(await notebooks.reveal(path, cell.id));
    });
  return (
    <IconButton
      icon={launchIcon}
      label={trans.__('Go to the cell')}
      onClick={() => void reveal()}
    />
  );
}

/** The refusal itself is written for the model, and shows when the card is opened. */
function Refused({
  by
}: {
  by: EntryOf<'tool-ended'>['deniedBy'];
}): JSX.Element {
  const trans = useTrans();
  if (by === 'administrator') {
    return (
      <Locked facts={[trans.__('Your administrator has switched this off.')]} />
    );
  }
  const reasons = {
    mode: trans.__('This mode does not allow it.'),
    user: trans.__('You have switched this off.')
  };
  return (
    <p className="jp-sidecell-gist">
      {by ? reasons[by] : trans.__('It could not be done as the model asked.')}
    </p>
  );
}

/** The part of a call's result that stays visible while its card is folded. */
export function CallOutcome(
  props: Pick<CallRow, 'view' | 'end' | 'child'> & { open: boolean }
): JSX.Element {
  const { view, end, child, open } = props;
  const { navigation } = useServices();
  const { task } = useChat();
  const trans = useTrans();
  const subtask = task.children.find(({ id }) => id === child);
  const answered = end?.status === 'ok' && end.said !== undefined;
  return (
    <>
      {!open && answered && view?.detail && <Markdown text={view.detail} />}
      {!open &&
        end?.status === 'error' &&
        (wasRefused(props) ? (
          <Refused by={end.deniedBy} />
        ) : (
          <p className="jp-sidecell-gist">{failureOf(end)}</p>
        ))}
      {end?.said && (
        <div className="jp-sidecell-user">
          <span className="jp-sr-only">{trans.__('You:')}</span>
          <p className="jp-sidecell-plain" dir="auto">
            {end.said}
          </p>
        </div>
      )}
      {subtask && (
        <p>
          <LinkButton
            title={trans.__('Open the subtask')}
            onClick={() => navigation.openTask(subtask)}
          >
            {withoutMarks(subtask.log.state.title)}
          </LinkButton>
        </p>
      )}
      {!open && subtask && end?.status === 'ok' && (
        <div className="jp-sidecell-gist">
          <Markdown text={end.text} />
        </div>
      )}
      {end?.images && (
        <div className="jp-sidecell-thumbnails">
          {end.images.map((image, index) => (
            <Thumbnail key={index} image={image} title={view?.title ?? ''} />
          ))}
        </div>
      )}
    </>
  );
}
