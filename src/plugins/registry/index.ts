import {
  JupyterFrontEnd,
  JupyterFrontEndPlugin
} from '@jupyterlab/application';
import { ISidecellRegistry } from '../../tokens';
import { ICore } from '../core/token';

export const extensions: JupyterFrontEndPlugin<ISidecellRegistry> = {
  id: 'jupyterlab-sidecell:registry',
  description: 'Lets other extensions add to Sidecell.',
  requires: [ICore],
  provides: ISidecellRegistry,
  activate: (_: JupyterFrontEnd, core: ICore) => core.application.registry
};
