import React, { ReactNode } from 'react';
import { ConfigFile } from '../../mcp/listing';
import { labelOf } from '../../modes/source';
import { ActionButton, LinkButton } from '../controls/buttons';
import { Fold } from '../controls/fold';
import { reporting } from '../project/dialogs';
import { Note, Row } from '../project/parts';
import { revealed } from '../project/revealed';
import { useServices } from '../services';
import { useTrans } from '../translation';

interface Props {
  /** The notebook's path. */
  path: string;
  file: ConfigFile;
}

function useDecide({ path, file }: Props): (accepted: boolean) => void {
  const { mcp } = useServices();
  const trans = useTrans();
  return accepted =>
    void reporting(trans.__('Could not store your choice'), () =>
      mcp.decide(path, file, accepted)
    );
}

/** A project's MCP file that the user has yet to accept or decline. */
export function Review(props: Props): JSX.Element {
  return (
    <FileItem file={props.file}>
      <Verdict {...props} />
    </FileItem>
  );
}

export function ConfigRow(props: Props): JSX.Element {
  const { source, verdict } = props.file;
  const trans = useTrans();
  const decide = useDecide(props);
  return (
    <FileItem file={props.file}>
      {verdict === 'declined' && (
        <Fold summary={trans.__('Not in use')}>
          <Verdict {...props} />
        </Fold>
      )}
      {verdict === 'accepted' && source.scope === 'project' && (
        <Note>
          {trans.__('Accepted.')}{' '}
          <LinkButton onClick={() => decide(false)}>
            {trans.__('Stop using')}
          </LinkButton>
        </Note>
      )}
    </FileItem>
  );
}

function FileItem(props: {
  file: ConfigFile;
  children: ReactNode;
}): JSX.Element {
  const { editor } = useServices();
  const { source, faults } = props.file;
  return (
    <Row name={labelOf(source)} onOpen={() => editor.openFile(source)}>
      {faults.map(fault => (
        <p key={fault} className="jp-sidecell-project-fault">
          {fault}
        </p>
      ))}
      {props.children}
    </Row>
  );
}

/** The only place where a file can be accepted, so the user always sees what it would run. */
function Verdict(props: Props): JSX.Element {
  const { review, verdict } = props.file;
  const trans = useTrans();
  const decide = useDecide(props);
  return (
    <>
      <Note>
        {trans.__(
          'These commands would run with your rights, and get the variables that they name. Accept only what you trust.'
        )}
      </Note>
      {review.map(({ name, summary }) => (
        <figure key={name}>
          <figcaption>{revealed(name)}</figcaption>
          <pre className="jp-sidecell-project-text">{revealed(summary)}</pre>
        </figure>
      ))}
      <div className="jp-sidecell-actions">
        <ActionButton primary onClick={() => decide(true)}>
          {trans.__('Accept')}
        </ActionButton>
        {verdict === 'pending' && (
          <ActionButton onClick={() => decide(false)}>
            {trans.__('Do not use')}
          </ActionButton>
        )}
      </div>
    </>
  );
}
