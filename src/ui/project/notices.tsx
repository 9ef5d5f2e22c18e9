import React from 'react';
import { Projects } from '../../server/projects';
import { forMode, Project } from '../../modes/project';
import { labelOf } from '../../modes/source';
import { Translation } from '../../base/translation';
import { LinkButton } from '../controls/buttons';
import { useTrans } from '../translation';
import { useProject } from './use-project';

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
  const { warnings, widenings, pendingRules } = project;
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
    ),
    ...(pendingRules
      ? [
          trans.__(
            'This notebook has rules of its own, which apply once you accept them.'
          )
        ]
      : [])
  ];
}

/** Persistent notices about a project's files, such as faults and rules that await acceptance. */
export function ProjectNotices(props: Props): JSX.Element {
  const trans = useTrans();
  const project = useProject(props.projects, props.path);
  const notices = noticesOf(project, props.mode, trans);
  return <NoticeBar notices={notices} onReview={props.onOpenRules} />;
}

/** Lasting notices above the chat, each with a link to the view that deals with it. */
export function NoticeBar(props: {
  notices: string[];
  onReview: () => void;
}): JSX.Element | null {
  const { notices, onReview } = props;
  const trans = useTrans();
  return notices.length ? (
    <div className="jp-sidecell-project-notices" role="status">
      {notices.map(notice => (
        <p key={notice}>
          {notice}{' '}
          <LinkButton onClick={onReview}>{trans.__('Review')}</LinkButton>
        </p>
      ))}
    </div>
  ) : null;
}
