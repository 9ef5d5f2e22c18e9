import { Dialog, showDialog } from '@jupyterlab/apputils';
import React from 'react';
import { Task } from '../../agent/task';
import { LinkButton } from '../controls/buttons';
import { modeName } from '../labels';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';

/** Breadcrumbs from the top-level task down to the visible or active subtask. */
export function TaskPath(): JSX.Element | null {
  const { navigation, projects } = useServices();
  const { conversation, task } = useChat();
  const trans = useTrans();
  const { active } = conversation.root;
  const path = active.path.includes(task) ? active.path : task.path;
  const project = projects.get(task.workspace.path);
  const abandon = async (subtask: Task): Promise<void> => {
    const { button } = await showDialog({
      title: trans.__('Abandon this subtask?'),
      body: trans.__(
        'It ends without a result, and what it has changed stays. You go back to the task that started it.'
      ),
      defaultButton: 0,
      buttons: [
        Dialog.cancelButton(),
        Dialog.warnButton({ label: trans.__('Abandon') })
      ]
    });
    // It may have finished while the dialog was open.
    if (button.accept && conversation.root.active.path.includes(subtask)) {
      await conversation.abandon(subtask);
      navigation.showLatest();
    }
  };
  return path.length < 2 ? null : (
    <nav className="jp-sidecell-path" aria-label={trans.__('Subtask path')}>
      <ol>
        {path.map(step => (
          <li key={step.id}>
            <button
              title={step.log.state.title}
              aria-current={step === task && 'page'}
              onClick={() => navigation.openTask(step)}
            >
              {modeName(project, step.log.state.mode)}
            </button>
          </li>
        ))}
      </ol>
      {task.parent && active.path.includes(task) && (
        <LinkButton onClick={() => void abandon(task)}>
          {trans.__('Abandon…')}
        </LinkButton>
      )}
    </nav>
  );
}
