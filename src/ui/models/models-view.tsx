import React, {
  ReactElement,
  ReactNode,
  useEffect,
  useRef,
  useState
} from 'react';
import { barsOwnModels } from '../../agent/policy';
import { ProfileDraft, Profiles } from '../../server/profiles';
import { EmbeddedOffer } from '../embedded/embedded-card';
import { OwnAgent } from '../mcp/own-agent';
import { Locked, useLocks } from '../policy/locked';
import { usePolicy } from '../policy/use-policy';
import { useServices } from '../services';
import { useTrans } from '../translation';
import { useObservable } from '../use-observable';
import { Action, Notice } from './controls';
import { BLANK, draftOf } from './draft';
import { FoundList } from './found-list';
import { ProfileCard } from './profile-card';
import { ProfileForm } from './profile-form';

interface Props {
  profiles: Profiles;
  /** Called when the user is done, and once a first profile is saved. */
  onDone: () => void;
}

/** The first-run view, and the place to manage model profiles afterwards. */
export function ModelsView({ profiles, onDone }: Props): ReactElement {
  useObservable(profiles);
  const trans = useTrans();
  const [editing, setEditing] = useState<ProfileDraft>();
  const back = (): void => setEditing(undefined);
  const policy = usePolicy();
  const mayAdd = !barsOwnModels(policy);
  const isFirst = profiles.all.length === 0 && mayAdd;
  const { agent } = useServices();
  // With no other profile left, a new one is the user's pick for the task in view.
  const startWithFirst = (): void => {
    const task = agent.shown?.root.active;
    if (task?.log.state.profile && profiles.defaultId) {
      task.pickProfile(profiles.defaultId);
    }
    onDone();
  };

  if (profiles.state !== 'ready') {
    return (
      <Page title={trans.__('Models')}>
        <Unavailable profiles={profiles} />
      </Page>
    );
  }
  if (editing?.id) {
    return (
      <Page title={trans.__('Edit model')} problems={profiles.problems}>
        <ProfileForm
          profiles={profiles}
          initial={editing}
          onSaved={back}
          onCancel={back}
        />
      </Page>
    );
  }
  if (isFirst || editing) {
    return (
      <Page title={trans.__('Connect a model')} problems={profiles.problems}>
        {isFirst && <ProfileList profiles={profiles} onEdit={setEditing} />}
        <NewProfile
          profiles={profiles}
          onSaved={isFirst ? startWithFirst : back}
          onCancel={isFirst ? undefined : back}
        />
      </Page>
    );
  }
  return (
    <Page title={trans.__('Models')} problems={profiles.problems}>
      <ProfileList profiles={profiles} onEdit={setEditing} />
      {mayAdd && <EmbeddedOffer profiles={profiles} onSaved={back} />}
      {!mayAdd && !!policy.allowedAgents?.length && (
        <FoundList profiles={profiles} onSaved={back} onUndecided={back} />
      )}
      <div className="jp-sidecell-models-actions">
        <Action primary onClick={onDone}>
          {trans.__('Done')}
        </Action>
        {mayAdd && (
          <Action onClick={() => setEditing(BLANK)}>
            {trans.__('Add a model')}
          </Action>
        )}
      </div>
    </Page>
  );
}

function ProfileList(props: {
  profiles: Profiles;
  onEdit: (draft: ProfileDraft) => void;
}): ReactElement | null {
  const { profiles, onEdit } = props;
  const { all, blocked } = profiles;
  return all.length + blocked.length > 0 ? (
    <ul>
      {all.map(profile => (
        <ProfileCard
          key={profile.id}
          profiles={profiles}
          profile={profile}
          onEdit={() => onEdit(draftOf(profile))}
        />
      ))}
      {blocked.map(profile => (
        <ProfileCard key={profile.id} profiles={profiles} profile={profile} />
      ))}
    </ul>
  ) : null;
}

function Page(props: {
  title: string;
  problems?: string[];
  children: ReactNode;
}): ReactElement {
  const { title, problems = [], children } = props;
  const heading = useRef<HTMLHeadingElement>(null);
  const { models, audit } = useLocks();
  const used = useRef(false);
  useEffect(() => {
    // The button that led here is gone, and a keyboard user would start again from the page's top.
    if (used.current && document.activeElement === document.body) {
      heading.current?.focus();
    }
  }, [title]);
  return (
    <section
      className="jp-sidecell-models"
      aria-label={title}
      onFocus={() => (used.current = true)}
    >
      <h2 ref={heading} tabIndex={-1}>
        {title}
      </h2>
      <Locked facts={[models, audit]} />
      {problems.map(problem => (
        <Notice key={problem} kind="error">
          {problem}
        </Notice>
      ))}
      {children}
    </section>
  );
}

function NewProfile(props: {
  profiles: Profiles;
  onSaved: () => void;
  onCancel?: () => void;
}): ReactElement {
  const trans = useTrans();
  const [initial, setInitial] = useState(BLANK);
  return (
    <>
      <p>
        {trans.__(
          'Your messages, and the code and outputs that Sidecell reads, go to the model that you choose.'
        )}
      </p>
      <FoundList {...props} onUndecided={setInitial} />
      <EmbeddedOffer {...props}>
        <h3>{trans.__('Enter the details')}</h3>
        <ProfileForm key={initial.baseUrl} initial={initial} {...props} />
      </EmbeddedOffer>
      <OwnAgent />
    </>
  );
}

function Unavailable({ profiles }: { profiles: Profiles }): ReactElement {
  const trans = useTrans();
  if (profiles.state === 'loading') {
    return <p role="status">{trans.__('Loading…')}</p>;
  }
  return (
    <Notice kind="error">
      {profiles.state === 'no-companion' ? (
        <>
          {trans.__(
            "Sidecell's server extension is not loaded. If you have just installed Sidecell, restart the Jupyter server. Otherwise run this, and then restart it:"
          )}
          <code>jupyter server extension enable jupyterlab_sidecell</code>
        </>
      ) : (
        trans.__(
          'The model profiles could not be loaded: %1',
          profiles.problems.join(' ')
        )
      )}
      <Action onClick={() => void profiles.refresh()}>
        {trans.__('Try again')}
      </Action>
    </Notice>
  );
}
