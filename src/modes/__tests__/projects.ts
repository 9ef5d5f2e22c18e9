import { BUILT_IN_MODES } from '../built-in';
import { Mode } from '../mode';
import { Project } from '../project';

/** A project with the built-in modes and no files, but for `parts`. */
export function projectWith(parts: Partial<Project> = {}): Project {
  return {
    modes: BUILT_IN_MODES,
    skills: [],
    rules: [],
    systemPrompts: [],
    language: { name: 'English', chosen: false },
    globalInstructions: '',
    hasIgnoreFile: false,
    skipped: [],
    faults: [],
    widenings: [],
    warnings: [],
    ...parts
  };
}

export function builtIn(slug: string): Mode {
  return BUILT_IN_MODES.find(mode => mode.slug === slug)!;
}
