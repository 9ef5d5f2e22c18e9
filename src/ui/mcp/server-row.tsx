import { refreshIcon } from '@jupyterlab/ui-components';
import React, { useLayoutEffect, useRef } from 'react';
import { Server, State } from '../../mcp/server';
import { labelOf } from '../../modes/source';
import { IconButton } from '../controls/buttons';
import { Fold } from '../controls/fold';
import { Note } from '../project/parts';
import { useTrans } from '../translation';
import { SignIn } from './sign-in';
import { ToolList } from './tool-list';
import { ServerProps, useChoose } from './use-choose';

export function ServerRow(props: ServerProps): JSX.Element {
  const { server } = props;
  const { entry, fault, log, offering, state } = server;
  const needsSignIn = server.challenge !== undefined;
  const trans = useTrans();
  const choose = useChoose(props);
  const states: Record<State, string> = {
    stopped: trans.__('Off'),
    starting: trans.__('Starting…'),
    running: trans.__('Running'),
    failed: needsSignIn ? trans.__('Needs sign-in') : trans.__('Failed')
  };
  const facts = [
    labelOf(entry.source),
    entry.transport === 'http' ? 'HTTP' : 'stdio',
    offering?.revision
  ];
  const count = offering?.tools.length ?? 0;
  return (
    <li className="jp-sidecell-mcp-server" aria-label={entry.name}>
      <div className="jp-sidecell-mcp-line">
        <label>
          <input
            type="checkbox"
            checked={entry.enabled}
            onChange={({ target }) => choose({ enabled: target.checked })}
          />
          <strong>{entry.name}</strong>
        </label>
        <span role="status" className={`jp-sidecell-mcp-state jp-mod-${state}`}>
          {states[state]}
        </span>
        <IconButton
          icon={refreshIcon}
          label={trans.__('Restart %1', entry.name)}
          disabled={!entry.enabled}
          onClick={() => server.start()}
        />
      </div>
      <Note>{facts.filter(Boolean).join(' · ')}</Note>
      {fault && !needsSignIn && (
        <p className="jp-sidecell-project-fault">{fault}</p>
      )}
      {(needsSignIn || entry.signedIn) && <SignIn {...props} />}
      {entry.enabled && offering && (
        <Fold summary={trans._n('%1 tool', '%1 tools', count)}>
          <ToolList {...props} tools={offering.tools} />
        </Fold>
      )}
      {entry.enabled && (
        <Fold summary={trans.__('Log')}>
          <Log log={log} />
        </Fold>
      )}
    </li>
  );
}

/** Starts at the end, where the cause of a failure is. */
function Log({ log }: Pick<Server, 'log'>): JSX.Element {
  const trans = useTrans();
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    box.current?.scrollTo(0, box.current.scrollHeight);
  }, []);
  return (
    <pre
      ref={box}
      className="jp-sidecell-project-text jp-sidecell-mcp-log"
      tabIndex={0}
    >
      {log.join('\n') || trans.__('The server has logged nothing.')}
    </pre>
  );
}
