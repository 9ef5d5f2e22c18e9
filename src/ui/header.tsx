import { PathExt } from '@jupyterlab/coreutils';
import {
  addIcon,
  caretLeftIcon,
  ellipsesIcon,
  historyIcon,
  MenuSvg,
  notebookIcon,
  settingsIcon
} from '@jupyterlab/ui-components';
import { CommandRegistry } from '@lumino/commands';
import React, { MouseEvent } from 'react';
import { showDocument } from '../lab/tabs';
import { Icon, IconButton } from './controls/buttons';
import { HOME } from './focus';
import { View } from './navigation';
import { reporting } from './project/dialogs';
import { useServices } from './services';
import { useTrans } from './translation';

interface Props {
  view: View;
  /** The notebook of the visible task. */
  notebook: string | undefined;
}

export function Header({ view, notebook }: Props): JSX.Element {
  const { app, navigation } = useServices();
  const trans = useTrans();
  const titles = {
    history: trans.__('History'),
    mcp: trans.__('MCP servers'),
    rules: trans.__('Rules'),
    prompt: trans.__('Prompt')
  };
  const toggle = (target: View): object => ({
    'aria-pressed': view === target,
    onClick: () => navigation.show(view === target ? 'chat' : target)
  });
  const newTask = (): void => {
    navigation.showLatest();
    void app.commands.execute('sidecell:new-task');
  };
  return (
    <div className="jp-sidecell-header">
      {view === 'chat' || view === 'models' ? (
        <NotebookName path={notebook} />
      ) : (
        <>
          <IconButton
            {...HOME}
            icon={caretLeftIcon}
            label={trans.__('Back to the chat')}
            onClick={() => navigation.show('chat')}
          />
          <h2>{titles[view]}</h2>
        </>
      )}
      <span className="jp-sidecell-spacer" />
      <IconButton
        icon={addIcon}
        label={trans.__('New task')}
        disabled={!notebook}
        onClick={newTask}
      />
      <IconButton
        icon={historyIcon}
        label={titles.history}
        {...toggle('history')}
      />
      <IconButton
        icon={settingsIcon}
        label={trans.__('Model settings')}
        {...toggle('models')}
      />
      <More hasTask={notebook !== undefined} />
    </div>
  );
}

function NotebookName({ path }: { path?: string }): JSX.Element {
  const { app } = useServices();
  const trans = useTrans();
  if (!path) {
    return <h2>Sidecell</h2>;
  }
  const open = (): Promise<void> =>
    reporting(trans.__('The notebook could not be opened'), () =>
      showDocument(app, path)
    );
  return (
    <button
      className="jp-sidecell-notebook"
      title={trans.__('Show %1', path)}
      onClick={() => void open()}
    >
      <Icon icon={notebookIcon} />
      <span>{PathExt.basename(path)}</span>
    </button>
  );
}

function More({ hasTask }: { hasTask: boolean }): JSX.Element {
  const { app, navigation } = useServices();
  const trans = useTrans();
  const entries: CommandRegistry.ICommandOptions[] = [
    {
      label: trans.__('Rules and Modes'),
      isEnabled: () => hasTask,
      execute: () => navigation.show('rules')
    },
    {
      label: trans.__('MCP Servers'),
      isEnabled: () => hasTask,
      execute: () => navigation.show('mcp')
    },
    {
      label: trans.__('Show Prompt'),
      isEnabled: () => hasTask,
      execute: () => navigation.show('prompt')
    },
    {
      label: () => app.commands.label('sidecell:move'),
      isVisible: () => app.commands.isVisible('sidecell:move'),
      execute: () => app.commands.execute('sidecell:move')
    },
    {
      label: trans.__('All Settings'),
      execute: () =>
        app.commands.execute('settingeditor:open', { query: 'Sidecell' })
    }
  ];
  const open = ({ currentTarget }: MouseEvent<HTMLElement>): void => {
    const commands = new CommandRegistry();
    const menu = new MenuSvg({ commands });
    entries.forEach((entry, index) => {
      commands.addCommand(String(index), entry);
      menu.addItem({ command: String(index) });
    });
    menu.addClass('jp-ThemedContainer');
    menu.aboutToClose.connect(() => currentTarget.focus());
    const { right, bottom } = currentTarget.getBoundingClientRect();
    menu.open(right, bottom, { horizontalAlignment: 'right' });
  };
  return (
    <IconButton
      icon={ellipsesIcon}
      label={trans.__('More')}
      aria-haspopup="menu"
      onClick={open}
    />
  );
}
