import { useEffect } from 'react';
import { Projects } from '../../server/projects';
import { Project } from '../../modes/project';
import { useObservable } from '../use-observable';

/** A notebook's project, kept fresh while the component is mounted. */
export function useProject(projects: Projects, path: string): Project {
  useObservable(projects);
  useEffect(() => projects.watch(path), [projects, path]);
  return projects.get(path);
}
