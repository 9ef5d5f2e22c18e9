import { Mode } from '../modes/mode';
import { Project } from '../modes/project';
import { SystemInfo } from '../workspace/system-info';

/** All that the prompt depends on. None of it changes by itself, so the prompt is byte-stable. */
export interface PromptContext {
  mode: Mode;
  project: Project;
  /** The names of the tools that are offered. */
  tools: string[];
  /** The tools as text, under a protocol whose requests do not carry them. */
  catalogue: string;
  /** The MCP servers that are in use, as text. */
  servers?: string;
  system: SystemInfo;
  compact: boolean;
  /** Whether the model writes code blocks in place of tool calls. */
  codeBlocks?: boolean;
  hideVendor: boolean;
  /** Whether shell commands are switched off, in cells too. */
  noShell?: boolean;
  subtask: boolean;
  added?: readonly AddedSection[];
}

/** Another extension's section. */
export interface AddedSection {
  name: string;
  text: (context: PromptContext) => string;
}
