import { PathExt } from '@jupyterlab/coreutils';
import React from 'react';
import { Cell } from '../../notebook/cell';
import { resultOf } from '../../task/data-text';
import { CallRow } from '../../task/rows';
import { terminalText } from '../../base/plain-text';
import { Code } from '../code/code-block';
import { Markdown } from '../markdown/markdown';
import { useChat } from '../services';
import { useTrans } from '../translation';
import { Phrase, phraseOf } from './call-phrase';
import { ChangeView, isWorthShowing } from './change-view';
import { argumentsOf, previewOf } from './partial-call';

const LIVE_LINES = 12;

interface Props extends Pick<CallRow, 'call' | 'view' | 'end'> {
  /** The output so far, while the call is running. */
  output?: string;
  /** Those of the task's notebook, while the call waits its turn. */
  cells?: readonly Cell[];
}

/** What a call does, and what the model was told of it. */
export function CallBody(props: Props): JSX.Element {
  const { call, view, end, output, cells } = props;
  const { task } = useChat();
  const trans = useTrans();
  const language = task.log.state.system?.language ?? '';
  const changes = view?.changes.filter(isWorthShowing) ?? [];
  const code = view ? view.code : unpreparedText({ call, end });
  const inChange = changes.some(
    change => 'after' in change && change.after === code
  );
  return (
    <div className="jp-sidecell-call-body">
      {!view && <Details {...phraseOf(call, { trans, shown: code, cells })} />}
      {view?.detail && <Markdown text={view.detail} />}
      {changes.map((change, index) => (
        <ChangeView
          key={index}
          change={change}
          language={language}
          alone={changes.length === 1}
        />
      ))}
      {code && !inChange && (
        <figure>
          {(changes.length > 0 || view?.detail) && (
            <figcaption>{trans.__('Runs')}</figcaption>
          )}
          <Code code={code} language={languageOf(call) ?? language} />
        </figure>
      )}
      {output && (
        <pre className="jp-sidecell-output">
          {terminalText(output)
            .trimEnd()
            .split('\n')
            .slice(-LIVE_LINES)
            .join('\n')}
        </pre>
      )}
      {end?.text && (
        <figure>
          <figcaption>{trans.__('What the model was told')}</figcaption>
          <pre className="jp-sidecell-output" tabIndex={0}>
            {resultOf(end)}
          </pre>
        </figure>
      )}
    </div>
  );
}

/** The language of a call's text, if it is not the kernel's. */
function languageOf(call: CallRow['call']): string | undefined {
  const { command, content, replace, path } = argumentsOf(call.arguments);
  if ((content ?? replace) && typeof path === 'string') {
    return PathExt.extname(path).slice(1);
  }
  return command ? 'shell' : undefined;
}

/** All that a call says besides its title and code, since it can be approved before it is prepared. */
function Details({ details }: Phrase): JSX.Element {
  return (
    <>
      {details.map(({ label, value }, index) => (
        <p key={index} className="jp-sidecell-hint jp-sidecell-plain">
          {label}: <code>{value}</code>
        </p>
      ))}
    </>
  );
}

/** The text to show for a call that has no proposal, because it is pending or was refused. */
function unpreparedText({
  call,
  end
}: Pick<CallRow, 'call' | 'end'>): string | undefined {
  const preview = previewOf(call.arguments);
  if (preview && preview.kind !== 'prose') {
    return preview.text;
  }
  const isUnreadable = Object.keys(argumentsOf(call.arguments)).length === 0;
  return end && isUnreadable ? call.arguments : undefined;
}
