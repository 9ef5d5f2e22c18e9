import { Mode } from './mode';

export interface Skill {
  name: string;
  description: string;
  body: string;
}

/** All that files and settings say about working in one notebook. */
export interface Project {
  /** Always includes the default mode. */
  modes: Mode[];
  skills: Skill[];
  /** What could not be loaded, each a translated sentence that the user must see. */
  warnings: string[];
}
