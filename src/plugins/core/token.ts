import { Token } from '@lumino/coreutils';
import type { Frame } from './frame';
import type { Application, Services } from './services';

/** What Sidecell's own plugins share. Other extensions use `tokens.ts`. */
export interface ICore {
  application: Application;
  frame: Frame;
  /** Loads the agent and fills the panel, once. */
  load: () => Promise<Services>;
  /** Resolves once something has called `load`. */
  loaded: Promise<Services>;
}

export const ICore = new Token<ICore>(
  'jupyterlab-sidecell:ICore',
  "Sidecell's lazily loaded services."
);
