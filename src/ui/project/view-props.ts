import { Projects } from '../../server/projects';
import { Project } from '../../modes/project';
import { ProjectEditor } from './editor';

export interface ViewProps {
  projects: Projects;
  editor: ProjectEditor;
  /** The notebook's path. */
  path: string;
  /** The slug of the current mode. */
  mode: string;
}

export type PartProps = ViewProps & { project: Project };

export function nameOf(slug: string | undefined, { modes }: Project): string {
  return modes.find(mode => mode.slug === slug)?.name ?? slug ?? '';
}
