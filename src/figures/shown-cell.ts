import { Cell } from '../notebook/cell';

/** A cell as the user sees it, private or not. */
export interface ShownCell extends Pick<
  Cell,
  'id' | 'source' | 'running' | 'failed' | 'outputs'
> {
  readonly type: string;
  /** What its metadata holds under `FIGURES_KEY`. */
  record(): unknown;
}
