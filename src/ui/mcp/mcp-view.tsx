import React, { useEffect } from 'react';
import { Setup } from '../../mcp/servers';
import { MCP_SKILL } from '../../modes/built-in-skill';
import { ActionButton } from '../controls/buttons';
import { Locked } from '../policy/locked';
import { reporting } from '../project/dialogs';
import { homeBeside, USER_HOME } from '../project/editor';
import { Group, Hint, Note } from '../project/parts';
import { useServices } from '../services';
import { useTrans } from '../translation';
import { ConfigRow, Review } from './files';
import { OwnAgent } from './own-agent';
import { ServerRow } from './server-row';
import { useMcpAllowed, useSetup } from './use-setup';

/** Short, so that a file's servers appear soon after it is saved. */
const POLL_MS = 2000;

/** A notebook's MCP servers and the files that they come from. Showing it starts them. */
export function McpView({ path }: { path: string }): JSX.Element {
  const { servers } = useServices().mcp;
  const trans = useTrans();
  const allowed = useMcpAllowed();
  const setup = useSetup(path, POLL_MS);
  useEffect(() => {
    if (setup) {
      servers.start(path);
    }
  }, [path, servers, setup]);
  return (
    <div className="jp-sidecell-view jp-sidecell-project jp-sidecell-mcp">
      <Locked
        facts={[
          !allowed && trans.__('Your administrator has switched off MCP.')
        ]}
      />
      {setup && <Groups path={path} setup={setup} />}
      {allowed && !setup && <Note>{trans.__('Loading…')}</Note>}
      <OwnAgent />
    </div>
  );
}

interface Props {
  path: string;
  setup: Setup;
}

function Groups({ path, setup }: Props): JSX.Element {
  const trans = useTrans();
  const { failure, files, servers } = setup;
  const pending = files.filter(
    ({ verdict, review }) => verdict === 'pending' && review.length > 0
  );
  const others = files.filter(file => !pending.includes(file));
  return (
    <>
      {failure && <p className="jp-sidecell-project-fault">{failure}</p>}
      {pending.length > 0 && (
        <Group title={trans.__('To review')}>
          {pending.map(file => (
            <Review key={file.source.path} path={path} file={file} />
          ))}
        </Group>
      )}
      <Group title={trans.__('Servers')}>
        {servers.map(server => (
          <ServerRow key={server.entry.id} path={path} server={server} />
        ))}
        {servers.length === 0 && (
          <Hint
            text={trans.__(
              'None yet. An MCP server gives the model further tools, such as your database or a browser.'
            )}
          />
        )}
      </Group>
      {others.length > 0 && (
        <Group title={trans.__('Files')}>
          {others.map(file => (
            <ConfigRow key={file.source.path} path={path} file={file} />
          ))}
        </Group>
      )}
      <Adding path={path} setup={setup} />
    </>
  );
}

function Adding({ path, setup }: Props): JSX.Element {
  const { drafts, editor, mcp, navigation } = useServices();
  const trans = useTrans();
  const addBrowser = (): Promise<void> =>
    reporting(trans.__('The server could not be added'), () =>
      mcp.addPlaywright(path)
    );
  const ask = (): void => {
    const draft = drafts.of(path);
    draft.setText(`/${MCP_SKILL.name} ${draft.text}`);
    navigation.show('chat');
  };
  return (
    <Group title={trans.__('Add a server')}>
      <li className="jp-sidecell-choices">
        {!setup.servers.some(({ entry }) => entry.name === 'playwright') && (
          <ActionButton
            title={trans.__(
              "Downloads Playwright's MCP server with npx, and runs it on the Jupyter server."
            )}
            onClick={() => void addBrowser()}
          >
            {trans.__('Add a browser (Playwright)')}
          </ActionButton>
        )}
        <ActionButton onClick={() => void editor.openServers(USER_HOME)}>
          {trans.__('Edit mcp.json for all notebooks')}
        </ActionButton>
        <ActionButton onClick={() => void editor.openServers(homeBeside(path))}>
          {trans.__('Edit mcp.json for this folder')}
        </ActionButton>
        <ActionButton onClick={ask}>
          {trans.__('Ask Sidecell to add or write one')}
        </ActionButton>
      </li>
    </Group>
  );
}
