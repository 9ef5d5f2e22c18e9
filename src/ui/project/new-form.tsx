import { HTMLSelect } from '@jupyterlab/ui-components';
import React, { FormEvent, useId, useState } from 'react';
import { Translation } from '../../base/translation';
import { latinSlugOf, slugOf } from '../../modes/slug';
import { ActionButton } from '../controls/buttons';
import { useTrans } from '../translation';
import { Home, homeBeside, USER_HOME } from './editor';

export interface Destination {
  label: string;
  /** Whether it needs no name. */
  nameless?: boolean;
  create(slug: string, name: string): Promise<void>;
}

/** The two places where any kind of file can go, for the notebook at `path`. */
export function everywhere(
  path: string,
  trans: Translation,
  create: (home: Home, slug: string, name: string) => Promise<void>
): Destination[] {
  return [
    { label: trans.__('Notebooks in this folder'), home: homeBeside(path) },
    { label: trans.__('All my notebooks'), home: USER_HOME }
  ].map(({ label, home }) => ({
    label,
    create: (slug, name) => create(home, slug, name)
  }));
}

interface Props {
  destinations: Destination[];
  /** For a mode or a skill, whose formats allow only Latin letters: how to begin the slug of a name without any. */
  latinStem?: string;
  onClose: () => void;
}

/** Asks what a new rule, skill or mode is called, and where it applies. */
export function NewForm(props: Props): JSX.Element {
  const { destinations, latinStem, onClose } = props;
  const trans = useTrans();
  const id = useId();
  const [name, setName] = useState('');
  const [index, setIndex] = useState(0);
  const destination = destinations[index];
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    onClose();
    void destination?.create(
      latinStem ? latinSlugOf(name, latinStem) : slugOf(name),
      name.trim()
    );
  };
  return (
    <form
      className="jp-sidecell-project-form"
      onSubmit={submit}
      onKeyDown={event => event.key === 'Escape' && onClose()}
    >
      <label htmlFor={`${id}-name`}>{trans.__('Name')}</label>
      <input
        id={`${id}-name`}
        className="jp-mod-styled"
        autoFocus
        required
        maxLength={64}
        disabled={destination?.nameless}
        value={name}
        onChange={event => setName(event.target.value)}
      />
      <label htmlFor={`${id}-where`}>{trans.__('Applies to')}</label>
      <HTMLSelect
        id={`${id}-where`}
        value={index}
        onChange={event => setIndex(Number(event.target.value))}
        options={destinations.map(({ label }, value) => ({
          label,
          value: String(value)
        }))}
      />
      <div className="jp-sidecell-actions">
        <ActionButton type="submit" primary>
          {trans.__('Create')}
        </ActionButton>
        <ActionButton
          type="button"

          onClick={onClose}
        >
          {trans.__('Cancel')}
        </ActionButton>
      </div>
    </form>
  );
}
