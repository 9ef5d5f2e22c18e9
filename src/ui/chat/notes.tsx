import React, { memo, ReactNode } from 'react';
import { EntryOf, Remedy } from '../../task/entry';
import { Banner } from '../controls/banner';
import { ActionButton } from '../controls/buttons';
import { Fold } from '../controls/fold';
import { shortCount } from '../format';
import { modeName } from '../labels';
import { Markdown } from '../markdown/markdown';
import { draftOf } from '../models/draft';
import { reporting } from '../project/dialogs';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';
import { RestoreButton } from '../undo/buttons';
import { useTaskProfile } from '../use-task-profile';

export function Note({ children }: { children: ReactNode }): JSX.Element {
  return <p className="jp-sidecell-hint">{children}</p>;
}

export function ModeNote({ slug }: { slug: string }): JSX.Element {
  const { projects } = useServices();
  const { task } = useChat();
  const trans = useTrans();
  const name = modeName(projects.get(task.workspace.path), slug);
  return <p className="jp-sidecell-divider">{trans.__('Mode: %1', name)}</p>;
}

export function OutsideTurn(props: { entry: EntryOf<'user'> }): JSX.Element {
  return (
    <div className="jp-sidecell-divider">
      <bdi>{props.entry.text}</bdi>
      <RestoreButton entry={props.entry} />
    </div>
  );
}

export const Condensed = memo(function Condensed(props: {
  entry: EntryOf<'condensed'>;
}) {
  const { method, summary, tokensBefore, tokensAfter } = props.entry;
  const trans = useTrans();
  const explanations = {
    pruned: trans.__('The model no longer sees older outputs and images.'),
    truncated: trans.__('The model no longer sees the older steps.'),
    summarized: trans.__('The model sees this in place of the older steps:')
  };
  return (
    <Fold
      className="jp-sidecell-condensed"
      summary={trans.__(
        'Condensed: %1 → %2 tokens',
        shortCount(tokensBefore),
        shortCount(tokensAfter)
      )}
    >
      <p>{explanations[method]}</p>
      {summary && <Markdown text={summary} />}
    </Fold>
  );
});

export const TurnEnded = memo(function TurnEnded(props: {
  entry: EntryOf<'turn-ended'>;
  /** Whether nothing has happened in the task since. */
  current: boolean;
}) {
  const { status, text, remedy, partial } = props.entry;
  return (
    <div className="jp-sidecell-reply">
      {partial && <Markdown text={partial} />}
      {props.current ? (
        <Banner kind={status === 'error' ? 'error' : 'info'} text={text}>
          {remedy && <Remedies remedy={remedy} />}
        </Banner>
      ) : (
        <Note>{text}</Note>
      )}
    </div>
  );
});

function Remedies({ remedy }: { remedy: Remedy }): JSX.Element {
  const { navigation, profiles } = useServices();
  const { conversation } = useChat();
  const trans = useTrans();
  const profile = useTaskProfile();
  const resume = (): void => void conversation.resume();
  const switchToXml = (): Promise<void> =>
    reporting(trans.__('The protocol could not be changed'), async () => {
      if (profile) {
        await profiles.save({ ...draftOf(profile), protocol: 'xml' });
      }
      resume();
    });
  return (
    <>
      {remedy === 'settings' && (
        <ActionButton primary onClick={() => navigation.show('models')}>
          {trans.__('Open the settings')}
        </ActionButton>
      )}
      {remedy === 'use-xml' && (
        <ActionButton primary onClick={() => void switchToXml()}>
          {trans.__('Use XML tool calls')}
        </ActionButton>
      )}
      <ActionButton primary={remedy === 'retry'} onClick={resume}>
        {remedy === 'continue' ? trans.__('Continue') : trans.__('Retry')}
      </ActionButton>
    </>
  );
}
