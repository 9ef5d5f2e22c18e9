import {
  JupyterFrontEnd,
  JupyterFrontEndPlugin
} from '@jupyterlab/application';
import { ICommandPalette, IToolbarWidgetRegistry } from '@jupyterlab/apputils';
import { NotebookPanel } from '@jupyterlab/notebook';
import { verifierOf } from '../../lab/verify/verifiers';
import { createToolbarItem } from '../../ui/verify/toolbar-item';
import { ICore } from '../core/token';

const COMMAND = 'sidecell:verify';

export const verify: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-sidecell:verify',
  description: 'Runs a notebook in a clean kernel and compares its outputs.',
  autoStart: true,
  requires: [ICore],
  optional: [ICommandPalette, IToolbarWidgetRegistry],
  activate(
    app: JupyterFrontEnd,
    { application }: ICore,
    palette: ICommandPalette | null,
    toolbars: IToolbarWidgetRegistry | null
  ) {
    const { trans } = application;
    const actions = (): Promise<typeof import('./commands')> =>
      import('./commands');
    app.commands.addCommand(COMMAND, {
      label: trans.__('Verify Notebook in a Clean Kernel'),
      describedBy: {
        args: { type: 'object', properties: { path: { type: 'string' } } }
      },
      execute: async args => (await actions()).verify(application, args)
    });
    palette?.addItem({ command: COMMAND, category: 'Sidecell' });
    toolbars?.addFactory<NotebookPanel>('Notebook', 'sidecell-verify', panel =>
      createToolbarItem({
        verifier: verifierOf(panel.context),
        trans,
        onVerify: () => void actions().then(it => it.start(application, panel)),
        onReport: () =>
          void actions().then(it => it.showReport(application, panel))
      })
    );
  }
};
