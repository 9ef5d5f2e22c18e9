import { JupyterFrontEnd } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { TranslationBundle } from '@jupyterlab/translation';
import { hasTabs } from '../../lab/tabs';
import { Frame } from './frame';
import type { Services } from './services';

interface Options {
  app: JupyterFrontEnd;
  frame: Frame;
  load: () => Promise<Services>;
  palette: ICommandPalette | null;
  trans: TranslationBundle;
}

const NO_ARGUMENTS = { args: { type: 'object', properties: {} } };

const ASK_ARGUMENTS = {
  args: {
    type: 'object',
    required: ['prompt'],
    properties: {
      prompt: { type: 'string' },
      mode: { type: 'string' },
      path: { type: 'string' }
    }
  }
};

export function addCommands({
  app,
  frame,
  load,
  palette,
  trans
}: Options): void {
  const { commands, shell } = app;
  const actions = (): Promise<typeof import('./task-commands')> =>
    import('./task-commands');
  commands.addCommand('sidecell:open', {
    label: trans.__('Show Sidecell'),
    describedBy: NO_ARGUMENTS,
    async execute() {
      await load();
      shell.activateById(frame.id);
    }
  });
  commands.addCommand('sidecell:new-task', {
    label: trans.__('New Sidecell Task'),
    describedBy: NO_ARGUMENTS,
    async execute() {
      await (await actions()).newTask(await load());
      shell.activateById(frame.id);
    }
  });
  commands.addCommand('sidecell:stop', {
    label: trans.__('Stop Sidecell'),
    describedBy: NO_ARGUMENTS,
    execute: async () => (await actions()).stop(await load())
  });
  commands.addCommand('sidecell:approve-all', {
    label: trans.__("Approve the Waiting Calls of Sidecell's Reply"),
    describedBy: NO_ARGUMENTS,
    execute: async () => (await actions()).approveAll(await load())
  });
  commands.addCommand('sidecell:ask', {
    label: trans.__('Ask Sidecell'),
    describedBy: ASK_ARGUMENTS,
    async execute(args) {
      frame.showWithoutFocus(shell);
      return (await actions()).ask(await load(), args);
    }
  });
  commands.addCommand('sidecell:move', {
    label: () =>
      frame.isInMainArea
        ? trans.__('Move Sidecell to the Sidebar')
        : trans.__('Move Sidecell to the Main Area'),
    describedBy: NO_ARGUMENTS,
    isVisible: () => hasTabs(shell),
    execute: () => frame.move()
  });
  for (const command of [
    'sidecell:open',
    'sidecell:move',
    'sidecell:new-task',
    'sidecell:approve-all',
    'sidecell:stop'
  ]) {
    palette?.addItem({ command, category: 'Sidecell' });
  }
}
