import React, { useState } from 'react';
import { z } from 'zod';
import { fingerprint } from '../../base/fingerprint';
import { Stash } from '../../base/stash';
import { Projects } from '../../server/projects';
import { forMode, Project } from '../../modes/project';
import { labelOf } from '../../modes/source';
import { Translation } from '../../base/translation';
import { LinkButton } from '../controls/buttons';
import { useTrans } from '../translation';
import { useProject } from './use-project';

const DISMISSED = new Stash(() => localStorage, 'dismissed-rules');

interface Props {
  projects: Projects;
  /** The notebook's path. */
  path: string;
  /** The slug of the current mode. */
  mode: string;
  onOpenRules: () => void;
}

function noticesOf(
  project: Project,
  mode: string,
  trans: Translation
): string[] {
  const { warnings, widenings } = project;
  const [first, ...more] = warnings;
  const rest = trans._n('(%1 more problem)', '(%1 more problems)', more.length);
  return [
    ...(first ? [more.length ? `${first} ${rest}` : first] : []),
    ...forMode(project.systemPrompts, mode).map(({ source }) =>
      trans.__('%1 replaces the standard prompt.', labelOf(source))
    ),
    ...widenings.map(({ mode, groups }) =>
      trans.__(
        'This project gives the "%1" mode more rights than usual: %2.',
        mode.slug,
        groups.join(', ')
      )
    )
  ];
}

/** Persistent notices about a project's files, such as faults and rules that await acceptance. */
export function ProjectNotices(props: Props): JSX.Element {
  const trans = useTrans();
  const project = useProject(props.projects, props.path);
  const notices = noticesOf(project, props.mode, trans);
  return (
    <>
      <NoticeBar notices={notices} onReview={props.onOpenRules} />
      {project.pendingRules && (
        <PendingRules
          key={project.pendingRules}
          rules={project.pendingRules}
          onReview={props.onOpenRules}
        />
      )}
    </>
  );
}

/** Once dismissed, it stays away in this browser until the rules change. */
function PendingRules(props: {
  rules: string;
  onReview: () => void;
}): JSX.Element | null {
  const trans = useTrans();
  const key = fingerprint(props.rules);
  const [dismissed, setDismissed] = useState(
    () => DISMISSED.read(key, z.string()) !== undefined
  );
  const dismiss = (): void => {
    DISMISSED.write(key, 'yes');
    setDismissed(true);
  };
  return dismissed ? null : (
    <NoticeBar
      notices={[
        trans.__(
          'This notebook has rules of its own, which apply once you accept them.'
        )
      ]}
      onReview={props.onReview}
      onDismiss={dismiss}
    />
  );
}

/** Lasting notices above the chat, each with a link to the view that deals with it. */
export function NoticeBar(props: {
  notices: string[];
  onReview: () => void;
  onDismiss?: () => void;
}): JSX.Element | null {
  const { notices, onReview, onDismiss } = props;
  const trans = useTrans();
  return notices.length ? (
    <div className="jp-sidecell-project-notices" role="status">
      {notices.map(notice => (
        <p key={notice}>
          {notice}{' '}
          <LinkButton onClick={onReview}>{trans.__('Review')}</LinkButton>
          {onDismiss && (
            <>
              {' · '}
              <LinkButton onClick={onDismiss}>{trans.__('Dismiss')}</LinkButton>
            </>
          )}
        </p>
      ))}
    </div>
  ) : null;
}
