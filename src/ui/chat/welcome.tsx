import { PathExt } from '@jupyterlab/coreutils';
import React, { ReactNode, useEffect, useState } from 'react';
import { messageOf } from '../../base/errors';
import { ActionButton, Icon } from '../controls/buttons';
import { HOME } from '../focus';
import { logoIcon } from '../icons';
import { Locked, useLocks } from '../policy/locked';
import { reporting } from '../project/dialogs';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';
import { useHasError } from './use-has-error';

function Intro(props: { text: string; children: ReactNode }): JSX.Element {
  return (
    <div className="jp-sidecell-welcome">
      <Icon icon={logoIcon} />
      <h2>Sidecell</h2>
      <p>{props.text}</p>
      {props.children}
    </div>
  );
}

/** A task before its first message. */
export function Welcome(): JSX.Element {
  const { conversation, task } = useChat();
  const trans = useTrans();
  const { tools, audit } = useLocks();
  const hasError = useHasError(task.workspace.path);
  const starters = [
    trans.__('Find the data files here and load one'),
    trans.__('Explain what this notebook does'),
    trans.__('Check the data for gaps and outliers'),
    ...(hasError ? [trans.__('Fix the latest error')] : [])
  ];
  return (
    <Intro
      text={trans.__(
        'Works in %1, with its cells, outputs and variables.',
        PathExt.basename(task.workspace.path)
      )}
    >
      <div className="jp-sidecell-choices">
        {starters.map(starter => (
          <ActionButton
            key={starter}
            disabled={conversation.running}
            onClick={() => void conversation.send(starter)}
          >
            {starter}
          </ActionButton>
        ))}
      </div>
      <Locked facts={[tools, audit]} />
    </Intro>
  );
}

export function NoNotebook(): JSX.Element {
  const { commands, serviceManager } = useServices().app;
  const trans = useTrans();
  const create = (): Promise<void> =>
    reporting(trans.__('The notebook could not be created'), async () => {
      const kernelName = serviceManager.kernelspecs.specs?.default;
      await commands.execute('notebook:create-new', { kernelName });
    });
  return (
    <Intro text={trans.__('Open a notebook to work in, or start a new one.')}>
      <ActionButton primary {...HOME} onClick={() => void create()}>
        {trans.__('New notebook')}
      </ActionButton>
    </Intro>
  );
}

/** Shown while a notebook's task loads. It is empty unless loading fails. */
export function Unopened({ path }: { path: string }): JSX.Element | null {
  const { agent } = useServices();
  const trans = useTrans();
  const [fault, setFault] = useState<string>();
  useEffect(() => {
    if (fault === undefined) {
      agent.follow(path).catch((error: unknown) => setFault(messageOf(error)));
    }
  }, [agent, fault, path]);
  return fault === undefined ? null : (
    <Intro text={trans.__('The tasks could not be loaded. %1', fault)}>
      <ActionButton primary {...HOME} onClick={() => setFault(undefined)}>
        {trans.__('Retry')}
      </ActionButton>
    </Intro>
  );
}
