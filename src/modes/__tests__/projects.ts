import { BUILT_IN_MODES } from '../built-in';
import { Mode } from '../mode';
import { bareProject, Project } from '../project';

/** A project with the built-in modes and no files, but for `parts`. */
export function projectWith(parts: Partial<Project> = {}): Project {
  return { ...bareProject(BUILT_IN_MODES), ...parts };
}

export function builtIn(slug: string): Mode {
  return BUILT_IN_MODES.find(mode => mode.slug === slug)!;
}
