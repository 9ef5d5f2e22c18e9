import React from 'react';
import { lockedEffects } from '../../agent/policy';
import { ruleOf } from '../../mcp/listing';
import { ServerTool } from '../../mcp/server-tool';
import { alwaysAsked, Locked } from '../policy/locked';
import { usePolicy } from '../policy/use-policy';
import { Note } from '../project/parts';
import { useServices } from '../services';
import { useTrans } from '../translation';
import { ServerProps, useChoose } from './use-choose';

/** A server's tools, each with a switch and the choice to approve its calls in advance. */
export function ToolList(
  props: ServerProps & { tools: ServerTool[] }
): JSX.Element {
  const { autoApprove } = useServices().preferences.value;
  const trans = useTrans();
  const locked = lockedEffects(usePolicy()).includes('mcp');
  const approvesAll = !locked && autoApprove.includes('mcp');
  return (
    <>
      <Locked brief facts={[locked && alwaysAsked(['mcp'], trans)]} />
      {approvesAll && (
        <Note>{trans.__('Your settings approve every MCP call.')}</Note>
      )}
      {props.server.entry.ignoresAlwaysAllow && (
        <Note>
          {trans.__(
            'A project\'s "alwaysAllow" has no effect: only you can approve tools.'
          )}
        </Note>
      )}
      <ul className="jp-sidecell-project-list">
        {props.tools.map(tool => (
          <ToolRow key={tool.name} {...props} tool={tool} locked={locked} />
        ))}
      </ul>
    </>
  );
}

function ToolRow(
  props: ServerProps & { tool: ServerTool; locked: boolean }
): JSX.Element {
  const { server, locked } = props;
  const { name: tool, description } = props.tool;
  const trans = useTrans();
  const choose = useChoose(props);
  const rule = ruleOf(server.entry, tool);
  return (
    <li>
      <div className="jp-sidecell-mcp-line">
        <label>
          <input
            type="checkbox"
            checked={rule !== 'off'}
            onChange={({ target }) =>
              choose({ tool, rule: target.checked ? 'ask' : 'off' })
            }
          />
          {tool}
        </label>
        <label className="jp-sidecell-mcp-approval">
          <input
            type="checkbox"
            aria-label={trans.__('Auto-approve %1', tool)}
            checked={rule === 'allow' && !locked}
            disabled={rule === 'off' || locked}
            onChange={({ target }) =>
              choose({ tool, rule: target.checked ? 'allow' : 'ask' })
            }
          />
          {trans.__('Auto-approve')}
        </label>
      </div>
      <p className="jp-sidecell-mcp-about" title={description}>
        {description}
      </p>
    </li>
  );
}
