import { Time } from '@jupyterlab/coreutils';
import { deleteIcon, downloadIcon, editIcon } from '@jupyterlab/ui-components';
import React, { Fragment } from 'react';
import { TaskSummary } from '../../task/summary';
import { IconButton } from '../controls/buttons';
import { InlineEdit } from '../controls/text-box';
import { useEditing } from '../controls/use-editing';
import { costOf, shortCount } from '../format';
import { modeName, taskStatusLabels } from '../labels';
import { askToDelete, reporting } from '../project/dialogs';
import { useServices } from '../services';
import { useTrans } from '../translation';
import { useObservable } from '../use-observable';

interface Props {
  task: TaskSummary;
  onChange: () => void;
}

export function HistoryItem({ task, onChange }: Props): JSX.Element {
  const { agent, navigation } = useServices();
  const trans = useTrans();
  const { editing, opener, onClose } = useEditing();
  const { id, title } = task;
  const open = (): Promise<void> =>
    reporting(trans.__('The task could not be opened'), async () => {
      await agent.showTask(id);
      navigation.showLatest();
    });
  const rename = (name: string): Promise<void> =>
    reporting(trans.__('The task could not be renamed'), () =>
      agent.rename(id, name).finally(onChange)
    );
  const save = (): Promise<void> =>
    reporting(trans.__('The task could not be exported'), async () =>
      download(title, await agent.exportMarkdown(id))
    );
  const remove = (): Promise<void> =>
    reporting(trans.__('The task could not be deleted'), async () => {
      if (await askToDelete(`"${title}"`, trans)) {
        await agent.remove(id).finally(onChange);
      }
    });
  return (
    <li aria-current={agent.shown?.root.id === id}>
      {editing ? (
        <InlineEdit
          label={trans.__('Title')}
          initial={title}
          onClose={onClose}
          onSubmit={name => void rename(name)}
        />
      ) : (
        <button
          className="jp-sidecell-history-title"
          onClick={() => void open()}
        >
          <span dir="auto">{title}</span>
        </button>
      )}
      <Facts task={task} />
      <div className="jp-sidecell-history-actions">
        <IconButton icon={editIcon} label={trans.__('Rename')} {...opener} />
        <IconButton
          icon={downloadIcon}
          label={trans.__('Export as Markdown')}
          onClick={() => void save()}
        />
        <IconButton
          icon={deleteIcon}
          label={trans.__('Delete')}
          onClick={() => void remove()}
        />
      </div>
    </li>
  );
}

function Facts({ task }: { task: TaskSummary }): JSX.Element {
  const { agent, projects } = useServices();
  const trans = useTrans();
  const { id, mode, notebook, status, updated, usage } = task;
  const working = agent.conversations.find(
    ({ root, busy, driver }) => (busy || driver) && root.id === id
  );
  const activity = working?.root.active.activity;
  useObservable(activity);
  const doing = activity?.question
    ? trans.__('Waiting for you')
    : trans.__('Running');
  const facts = [
    modeName(projects.get(notebook), mode),
    working ? doing : taskStatusLabels(trans)[status],
    Time.formatHuman(new Date(updated), 'short'),
    costOf(usage) ??
      trans.__('%1 tokens', shortCount(usage.input + usage.output))
  ];
  return (
    <p className="jp-sidecell-hint">
      {facts.map((fact, index) => (
        <Fragment key={index}>
          {index > 0 && ' · '}
          <span>{fact}</span>
        </Fragment>
      ))}
    </p>
  );
}

function download(title: string, markdown: string): void {
  const name = title
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
    .slice(0, 60)
    .trim();
  const link = document.createElement('a');
  link.href = URL.createObjectURL(
    new Blob([markdown], { type: 'text/markdown' })
  );
  link.download = `${name || 'task'}.md`;
  link.click();
  URL.revokeObjectURL(link.href);
}
