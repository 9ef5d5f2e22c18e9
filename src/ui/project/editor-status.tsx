import React from 'react';
import { Fault } from '../../modes/source';
import { Translation } from '../../base/translation';
import { LinkButton } from '../controls/buttons';

interface Props {
  caption: string;
  faults: Fault[];
  trans: Translation;
  onGoTo: (line: number) => void;
}

/** The status below the editor: the file's location, and any faults in the current text. */
export function EditorStatus(props: Props): JSX.Element {
  const { caption, faults, trans, onGoTo } = props;
  return (
    <>
      <ul className="jp-sidecell-project-list" aria-live="polite">
        {faults.map(({ line = 1, reason }, index) => (
          <li key={index} className="jp-sidecell-project-fault">
            <LinkButton onClick={() => onGoTo(line)}>
              {trans.__('Line %1', line)}
            </LinkButton>{' '}
            {reason}
          </li>
        ))}
      </ul>
      <div className="jp-sidecell-project-note">{caption}</div>
    </>
  );
}
