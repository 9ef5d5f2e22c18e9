import React, { memo } from 'react';
import { ToolCall } from '../../task/message';
import { Code } from '../code/code-block';
import { Markdown } from '../markdown/markdown';
import { useChat } from '../services';
import { useTrans } from '../translation';
import { toolLabel } from './call-words';
import { previewOf } from './partial-call';

/** While code is still arriving, only this many of its last lines are shown. */
const LATEST_LINES = 20;

/** A call that the model is still writing. */
export const DraftCall = memo(function DraftCall(call: ToolCall) {
  const { system } = useChat().task.log.state;
  const label = toolLabel(call.name, useTrans());
  const preview = previewOf(call.arguments);
  return (
    <div className="jp-sidecell-call jp-mod-open">
      <div className="jp-sidecell-call-head">
        <span className="jp-sidecell-call-title">
          <span className="jp-sidecell-spinner" />
          <span>{label ?? <code>{call.name}</code>}</span>
        </span>
      </div>
      {preview && (
        <div className="jp-sidecell-call-body">
          {preview.kind === 'prose' ? (
            <Markdown text={preview.text} streaming />
          ) : (
            <Code
              code={preview.text.split('\n').slice(-LATEST_LINES).join('\n')}
              language={(preview.kind === 'code' && system?.language) || ''}
            />
          )}
        </div>
      )}
    </div>
  );
});
