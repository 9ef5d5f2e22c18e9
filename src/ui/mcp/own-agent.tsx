import React, { useEffect, useState } from 'react';
import { CopyButton } from '../controls/buttons';
import { Fold } from '../controls/fold';
import { usePolicy } from '../policy/use-policy';
import { Note } from '../project/parts';
import { useServices } from '../services';
import { useTrans } from '../translation';

/** Says how to let an agent of the user's own work in their notebooks. */
export function OwnAgent(): JSX.Element | null {
  const trans = useTrans();
  return usePolicy().mcpServer ? (
    <Fold
      className="jp-sidecell-own-agent"
      summary={trans.__('Connect Claude Code, Codex, Cursor or OpenCode')}
    >
      <Lines />
    </Fold>
  ) : null;
}

function Lines(): JSX.Element {
  const { mcp } = useServices();
  const trans = useTrans();
  const [program, setProgram] = useState('sidecell');
  useEffect(() => void mcp.program().then(setProgram, () => {}), [mcp]);
  const line = `${/^[\w./-]+$/.test(program) ? program : `"${program}"`} mcp`;
  const lines = [
    ['Claude Code', `claude mcp add sidecell -- ${line}`],
    ['Codex', `codex mcp add sidecell -- ${line}`],
    [
      trans.__('Cursor, in %1', '.cursor/mcp.json'),
      JSON.stringify({
        mcpServers: { sidecell: { command: program, args: ['mcp'] } }
      })
    ],
    [
      trans.__('OpenCode, in %1', 'opencode.json'),
      JSON.stringify({
        mcp: { sidecell: { type: 'local', command: [program, 'mcp'] } }
      })
    ]
  ] as const;
  return (
    <>
      <Note>
        {trans.__(
          'Your agent then edits and runs cells through Sidecell, and you approve and undo its work here. Paste its line on the machine where Jupyter runs.'
        )}
      </Note>
      {lines.map(([label, text]) => (
        <div key={label} role="group" aria-label={label}>
          <div className="jp-sidecell-mcp-line">
            <strong>{label}</strong>
            <CopyButton text={text} />
          </div>
          <pre className="jp-sidecell-project-text">{text}</pre>
        </div>
      ))}
      <Note>
        {trans.__(
          "The agent's own file and shell tools can still read private cells, and Sidecell cannot undo what they do."
        )}
      </Note>
    </>
  );
}
