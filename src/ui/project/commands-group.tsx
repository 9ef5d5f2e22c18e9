import React from 'react';
import { useTrans } from '../translation';
import { everywhere, NewForm } from './new-form';
import { Group, Hint, Note, Row } from './parts';
import { PartProps } from './view-props';

export function CommandsGroup({
  project,
  editor,
  path
}: PartProps): JSX.Element {
  const trans = useTrans();
  const { commands, failure } = project;
  const form = (close: () => void): JSX.Element => (
    <NewForm
      destinations={everywhere(path, trans, (home, slug) =>
        editor.newCommand(home, slug)
      )}

      onClose={close}
    />
  );
  return (
    <Group
      title={trans.__('Commands')}
      add={{ label: trans.__('New command'), form }}
    >
      {commands.map(({ name, description, source }) => (
        <Row
          key={name}
          name={`/${name}`}
          onOpen={() => editor.openFile(source)}
        >
          <Note>{description}</Note>
        </Row>
      ))}
      {!commands.length && !failure && (
        <Hint
          text={trans.__(
            "None yet. A command is a prompt of yours, sent by its name after a slash or from a cell's menu."
          )}
        />
      )}
    </Group>
  );
}
