import { Clipboard } from '@jupyterlab/apputils';
import React, { ReactNode, useEffect, useRef, useState } from 'react';
import { Preview } from '../../agent/preview';
import { labelOf } from '../../modes/source';
import { rulesIn } from '../../prompt/prompt';
import { Message } from '../../task/message';
import { messageOf } from '../../base/errors';
import { Translation } from '../../base/translation';
import { ActionButton } from '../controls/buttons';
import { Fold } from '../controls/fold';
import { useTrans } from '../translation';
import { FileRow, Group, Note } from './parts';
import { tokensOf } from './tokens';

/** Shows exactly what the model is told, and what each part costs. */
export function PromptView(props: {
  preview: () => Promise<Preview>;
}): JSX.Element {
  const trans = useTrans();
  const load = useRef(props.preview);
  load.current = props.preview;
  const [attempt, setAttempt] = useState(0);
  const [state, setState] = useState<{ preview?: Preview; error?: string }>({});
  useEffect(() => {
    let wanted = true;
    void load
      .current()
      .then(
        preview => ({ preview }),
        (error: unknown) => ({ error: messageOf(error) })
      )
      .then(next => wanted && setState(next));
    return () => {
      wanted = false;
    };
  }, [attempt]);
  const { preview, error } = state;
  return (
    <div className="jp-sidecell-view jp-sidecell-project">
      {error && (
        <p className="jp-sidecell-project-fault" role="alert">
          {error}
        </p>
      )}
      {!error && !preview && <Note>{trans.__('Loading…')}</Note>}
      {preview && <Request {...preview} />}
      <div className="jp-sidecell-actions">
        {preview && (
          <ActionButton
            onClick={() => Clipboard.copyToSystem(pretty(preview.body))}
          >
            {trans.__('Copy request')}
          </ActionButton>
        )}
        <ActionButton onClick={() => setAttempt(attempt + 1)}>
          {trans.__('Refresh')}
        </ActionButton>
      </div>
    </div>
  );
}

function pretty(value: unknown): string {
  return JSON.stringify(value, null, 2);
}

function titleOf(section: string, trans: Translation): string {
  const titles: Record<string, string> = {
    role: trans.__('Role'),
    formatting: trans.__('Formatting'),
    'tool-use': trans.__('Tool use'),
    'tool-guidelines': trans.__('Tool guidelines'),
    'mcp-servers': trans.__('MCP servers'),
    capabilities: trans.__('Capabilities'),
    modes: trans.__('Modes'),
    rules: trans.__('Rules'),
    'system-information': trans.__('System information'),
    objective: trans.__('Objective'),
    'custom-instructions': trans.__('Custom instructions'),
    'system-prompt-file': trans.__('System prompt file')
  };
  return titles[section] ?? section;
}

function textOf(message: Message): string {
  const calls = message.role === 'assistant' ? message.calls : [];
  const lines = calls.map(call => `${call.name} ${call.arguments}`);
  return [message.text, ...lines].filter(Boolean).join('\n');
}

function Part(props: {
  title: string;
  aside?: string;
  children: ReactNode;
}): JSX.Element {
  const summary = (
    <>
      {props.title}
      <span className="jp-sidecell-project-aside">{props.aside}</span>
    </>
  );
  return (
    <li>
      <Fold summary={summary}>
        <pre className="jp-sidecell-project-text">{props.children}</pre>
      </Fold>
    </li>
  );
}

/** A request can be megabytes, so it is written out only once its part is unfolded. */
function Json({ value }: { value: unknown }): JSX.Element {
  return <>{pretty(value)}</>;
}

function Request(preview: Preview): JSX.Element {
  const { sections, tools, messages, body, project } = preview;
  const trans = useTrans();
  const rules = rulesIn(sections, project);
  const fold = (title: string, text: string, key: number): ReactNode => (
    <Part key={key} title={title} aside={tokensOf(text, trans)}>
      {text}
    </Part>
  );
  const roles: Record<Message['role'], string> = {
    user: trans.__('User'),
    assistant: trans.__('Model'),
    tool: trans.__('Tool result')
  };
  const all = [
    ...sections.map(({ text }) => text),
    ...tools.map(tool => JSON.stringify(tool)),
    ...messages.map(textOf)
  ].join('\n');
  return (
    <>
      <Note>
        {trans.__(
          'The next request holds about %1, not counting images.',
          tokensOf(all, trans)
        )}
      </Note>
      <Group title={trans.__('System prompt')}>
        {sections.map(({ name, text }, index) =>
          fold(titleOf(name, trans), text, index)
        )}
      </Group>
      {rules.length > 0 && (
        <Group title={trans.__('Rule files')}>
          {rules.map(({ source, text }) => (
            <FileRow
              key={labelOf(source)}
              source={source}
              aside={tokensOf(text, trans)}
            />
          ))}
        </Group>
      )}
      <Group title={trans.__('Tools and messages')}>
        {tools.length > 0 && (
          <Part
            title={trans._n('%1 tool', '%1 tools', tools.length)}
            aside={tokensOf(JSON.stringify(tools), trans)}
          >
            <Json value={tools} />
          </Part>
        )}
        {messages.map((message, index) =>
          fold(roles[message.role], textOf(message), index)
        )}
      </Group>
      <Group title={trans.__('As sent')}>
        <Part title={trans.__('Exact request (JSON)')}>
          <Json value={body} />
        </Part>
      </Group>
    </>
  );
}
