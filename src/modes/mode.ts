import { Source } from './source';

export type ToolGroup =
  | 'read'
  | 'edit'
  | 'execute'
  | 'visualization'
  | 'data'
  | 'statistics'
  | 'browser'
  | 'mcp';

export interface GroupRight {
  name: ToolGroup;
  /** Limits edits to the paths that match. */
  fileRegex?: string;
  description?: string;
}

export interface Mode {
  slug: string;
  name: string;
  description: string;
  roleDefinition: string;
  whenToUse: string;
  instructions: string;
  groups: GroupRight[];
  source: 'built-in' | 'user' | 'project';
  /** Where a custom mode is defined. */
  definedAt?: { file: Source; line: number };
}

export const DEFAULT_MODE = 'code';

export function rightTo(mode: Mode, group: ToolGroup): GroupRight | undefined {
  return mode.groups.find(right => right.name === group);
}

export function changesNothing(mode: Mode): boolean {
  return !rightTo(mode, 'edit') && !rightTo(mode, 'execute');
}
