import React from 'react';
import { Projects } from '../../server/projects';
import { ActionButton } from '../controls/buttons';
import { useTrans } from '../translation';
import { reporting } from './dialogs';
import { Note, Row } from './parts';
import { revealed } from './revealed';

interface Props {
  projects: Projects;
  text: string;
  accepted: boolean;
  onOpen: () => Promise<void>;
}

/** The rules in a notebook's metadata. They are accepted only here, where they are shown whole. */
export function NotebookRules(props: Props): JSX.Element {
  const { projects, text, accepted, onOpen } = props;
  const trans = useTrans();
  const toggle = (): void =>
    void reporting(trans.__('Could not store your choice'), () =>
      projects.setAccepted(text, !accepted)
    );
  return (
    <Row
      name={trans.__("This notebook's own rules")}
      aside={accepted ? undefined : trans.__('not in use')}
      onOpen={onOpen}
    >
      {!accepted && (
        <Note>
          {trans.__(
            'They are stored in the notebook, and apply once you accept them.'
          )}
        </Note>
      )}
      <pre className="jp-sidecell-project-text">{revealed(text)}</pre>
      <div className="jp-sidecell-actions">
        <ActionButton primary={!accepted} onClick={toggle}>
          {accepted ? trans.__('Stop using') : trans.__('Accept')}
        </ActionButton>
      </div>
    </Row>
  );
}
