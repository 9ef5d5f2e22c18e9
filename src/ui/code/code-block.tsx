import { addBelowIcon } from '@jupyterlab/ui-components';
import React, { memo } from 'react';
import { CopyButton, IconButton } from '../controls/buttons';
import { reporting } from '../project/dialogs';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';
import { useHighlighted } from './highlight';
import { Lines } from './lines';

interface Props {
  code: string;
  language: string;
}

export const Code = memo(function Code({ code, language }: Props) {
  const lines = useHighlighted(code.trimEnd(), language);
  return (
    <Lines>
      {lines.map((line, index) => (
        <div key={index} {...line} />
      ))}
    </Lines>
  );
});

/** Code in a reply, with buttons to copy it or insert it as a cell. */
export function CodeBlock({ code, language: info }: Props): JSX.Element {
  const { notebooks } = useServices();
  const { task } = useChat();
  const trans = useTrans();
  // The info string may hold more than the language, as in "python title=a.py" or "{r}".
  const language = /[\w+#-]+/.exec(info)?.[0] ?? '';
  const insert = (): Promise<void> =>
    reporting(trans.__('The cell could not be inserted'), () =>
      notebooks.insertCell(task.workspace.path, code)
    );
  return (
    <div className="jp-sidecell-code-block">
      <div className="jp-sidecell-code-bar">
        <span>{language}</span>
        <CopyButton text={code} />
        <IconButton
          icon={addBelowIcon}
          label={trans.__('Insert as cell')}
          onClick={() => void insert()}
        />
      </div>
      <Code code={code} language={language} />
    </div>
  );
}
