import { Token } from '@lumino/coreutils';
import type { IDisposable } from '@lumino/disposable';

/** Lets another extension add to Sidecell. Disposing of what a method returns takes the addition back. */
export interface ISidecellRegistry {
  addTool(tool: ICellTool | IFunctionTool): IDisposable;
  addMode(mode: IMode): IDisposable;
  addPromptSection(section: IPromptSection): IDisposable;
  addMentionSource(source: IMentionSource): IDisposable;
}

export const ISidecellRegistry = new Token<ISidecellRegistry>(
  'jupyterlab-sidecell:ISidecellRegistry',
  'Adds tools, modes, prompt sections and sources of mentions to Sidecell.'
);

export interface IContext {
  /** The path of the task's notebook, from the server root. */
  notebook: string;
  /** Aborted when the answer is no longer wanted. */
  signal: AbortSignal;
}

/** A call's arguments, which have been checked against the tool's `parameters`. */
export type Arguments = Record<string, unknown>;

interface IToolBase {
  /** Letters, digits and underscores. */
  name: string;
  /** For the model. */
  description: string;
  /** A JSON Schema of an object. */
  parameters: Record<string, unknown>;
  /** For the user: the title of a call's card. */
  label: string;
}

/** A tool that writes a cell. Sidecell shows it for approval, runs it, returns its output, and can undo it. */
export interface ICellTool extends IToolBase {
  /** The kernel language that the code is in, in lower case. */
  language: string;
  cell(args: Arguments): string;
}

/** A tool that does its own work. */
export interface IFunctionTool extends IToolBase {
  /** The most that a call may do. It decides which modes offer the tool, and when the user is asked. */
  effect: 'read' | 'edit' | 'execute' | 'external';
  /** Resolves with text for the model, which also gets the message of an error. */
  run(args: Arguments, context: IContext): Promise<string>;
}

/** A mode, in the shape of an entry of `.jupyter/modes.yaml`. */
export interface IMode {
  slug: string;
  name: string;
  roleDefinition: string;
  groups: (string | [string, { fileRegex?: string; description?: string }])[];
  description?: string;
  whenToUse?: string;
  customInstructions?: string;
}

export interface IPromptSection {
  name: string;
  /** Empty where it does not apply. The same context must give the same text, or providers' caches miss. */
  text(context: {
    mode: string;
    language: string;
    tools: readonly string[];
  }): string;
}

/** Things that the user can attach to a message by typing `@`. */
export interface IMentionSource {
  id: string;
  /** Called on each keystroke. The menu drops what does not match `query`. */
  suggest(
    query: string,
    context: IContext
  ): Promise<{ key: string; label: string; detail?: string }[]>;
  /** What the model reads of the suggestion with this key. */
  read(
    key: string,
    context: IContext
  ): Promise<{ label: string; text: string }>;
}
