import { Notification } from '@jupyterlab/apputils';
import { PathExt } from '@jupyterlab/coreutils';
import React, { ReactNode } from 'react';
import { showDocument } from '../../lab/tabs';
import { shortIds } from '../../notebook/cell-ids';
import { CellRef } from '../../task/entry';
import { LinkButton } from '../controls/buttons';
import { reporting } from '../project/dialogs';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';

const WEB = /^(https?:\/\/|mailto:)/i;
const CELL = /^(?:cell:\/*|#cell-id=)([\w-]+)$/;
const FILE = /^[^:/\\#?][^:#?]*$/;

/**
 * Opens a web address in a new tab, and a cell or a path in JupyterLab. Any other link is
 * plain text.
 */
export function Link(props: {
  href: string;
  children: ReactNode;
}): JSX.Element {
  const { href, children } = props;
  const { app } = useServices();
  const { task } = useChat();
  const trans = useTrans();
  if (WEB.test(href)) {
    return (
      <a href={href} title={href} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
    );
  }
  const [, cellId] = CELL.exec(href) ?? [];
  if (cellId) {
    return <CellLink id={cellId}>{children}</CellLink>;
  }
  const open = (): Promise<void> =>
    reporting(trans.__('Cannot open %1', href), async () => {
      const folder = PathExt.dirname(task.workspace.path);
      const path = PathExt.join(folder, decodeURI(href));
      await showDocument(app, path);
    });
  return FILE.test(href) ? (
    <LinkButton title={href} onClick={() => void open()}>
      {children}
    </LinkButton>
  ) : (
    <>{children}</>
  );
}

/** `id` is in the short form that the model is shown. */
export function CellLink(
  props: CellRef & { title?: string; children: ReactNode }
): JSX.Element {
  const { notebooks } = useServices();
  const { workspace } = useChat().task;
  const trans = useTrans();
  const reveal = (): Promise<void> =>
    reporting(trans.__('The notebook could not be opened'), async () => {
      const path = props.notebook ?? workspace.path;
      await notebooks.open(path);
      const cells = (await workspace.notebook(path)).cells();
      const short = shortIds(cells);
      const cell = cells.find(({ id }) => [id, short(id)].includes(props.id));
      if (!cell || !(await notebooks.reveal(path, cell.id))) {
        Notification.info(trans.__('The cell is no longer in the notebook.'), {
          autoClose: 4000
        });
      }
    });
  return (
    <LinkButton
      title={props.title ?? trans.__('Go to the cell')}
      onClick={() => void reveal()}
    >
      {props.children}
    </LinkButton>
  );
}
