import { PathExt } from '@jupyterlab/coreutils';
import React, { ReactNode } from 'react';
import { LinkButton } from '../controls/buttons';
import { reporting } from '../project/dialogs';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';

const WEB = /^(https?:\/\/|mailto:)/i;
const FILE = /^[^:/\\#?][^:#?]*$/;

/** A web address opens in a new tab, and a path in JupyterLab. Anything else is only text. */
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
  const open = (): Promise<void> =>
    reporting(trans.__('Cannot open %1', href), async () => {
      const folder = PathExt.dirname(task.workspace.path);
      const path = PathExt.join(folder, decodeURI(href));
      await app.commands.execute('docmanager:open', { path });
    });
  return FILE.test(href) ? (
    <LinkButton title={href} onClick={() => void open()}>
      {children}
    </LinkButton>
  ) : (
    <>{children}</>
  );
}
