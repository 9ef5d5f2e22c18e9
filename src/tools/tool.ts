import { z } from 'zod';
import { Profile } from '../model/profile';
import { Mode, ToolGroup } from '../modes/mode';
import { Project } from '../modes/project';
import { CellMark, CellRef, Effect, Outcome, Todo } from '../task/entry';
import { Findings } from '../task/findings';
import { Seen } from '../task/seen';
import { Cell } from '../notebook/cell';
import { Change } from '../notebook/change';
import { Kernel, Run, RunMetadata, RunOutcome } from '../notebook/kernel';
import { Code } from '../notebook/kernel-undo';
import { Image } from '../notebook/output';
import { Translation } from '../base/translation';
import { Notebook, Workspace } from '../workspace/workspace';

/** What decides whether a tool can work. It holds still within a task, as the tool list must. */
export interface ToolConditions {
  /** The kernel's language, in lower case. */
  language: string;
  mode: Mode;
  project: Project;
  /** 0 in a top-level task. */
  depth: number;
}

/** What `prepare` may read. */
export interface ToolContext extends ToolConditions {
  workspace: Workspace;
  /** Cells and files as the model last knew them. */
  seen: Seen;
  /** The most tokens that a result may take. A longer one is cut in the middle. */
  budget: number;
  vision: boolean;
  /** Whether the model writes code blocks, so that advice on tools means nothing to it. */
  codeBlocks?: boolean;
  /** The model that the conversation would move to in a mode, unless it stays where it is. */
  destinationIn?(mode: string): Profile | undefined;
  /** The task's runs that have not ended, by notebook path. Stop interrupts them. */
  unfinished: Map<string, { run: Run; cellId?: string }>;
  trans: Translation;
  signal: AbortSignal;
}

export type SlowChoice = 'wait' | 'interrupt' | 'go-on';

export interface Progress {
  output?: string;
  /** Whether the code waits for the user to type. */
  awaitsInput?: boolean;
  /** Whether the code waits in the page, since the kernel is busy with other code. */
  queued?: boolean;
  /** The call's code in the kernel, or null while it has not been sent. */
  run?: Run | null;
  /** The latest of the call's runs whose output the server is keeping. */
  kept?: Run;
  /** Where the code is, if the call goes on without its end. */
  leftAs?: { notebook?: string; cellId?: string };
}

export interface Subtask {
  mode: string;
  message: string;
  todos: Todo[];
}

/** Why code was never sent. `held-back`: the user sent a message first. */
export type Withdrawal = RunOutcome | { status: 'held-back' };

/** What a running call may ask of its task. */
export interface Control {
  /** Shows the state of the running call on its card. */
  report(progress: Progress): void;
  /** Waits until the kernel can run code at once. Resolves with the reason, if the code must not be sent. */
  whenFree(kernel: Kernel): Promise<Withdrawal | undefined>;
  /** Await this before code goes to a notebook's kernel, so that it can be undone. `id` is its cell's. */
  willRun(notebook: string | undefined, code: Code): Promise<void>;
  /** What the cell that `willRun` has announced is to be sent with. */
  runMetadata(): RunMetadata | undefined;
  /** Resolves with the user's choice once `work` has outlasted the cell timeout, or with undefined when it ends. A message makes a run "go-on". */
  whenSlow(work: Promise<unknown>): Promise<SlowChoice | undefined>;
  ask(question: string, suggestions: string[]): Promise<string>;
  /** Runs a subtask, and resolves with its result. */
  delegate(subtask: Subtask): Promise<ToolResult>;
}

export interface ToolResult extends Outcome {
  text: string;
  failed?: boolean;
  /** The user cut the work short or left it running, which is no failure of the model's. */
  unfinished?: boolean;
  /** Shown in the chat, and sent to a model that has vision. */
  images?: Image[];
  /** Cells as the text shows them. */
  shown?: CellMark[];
  /** The cells that warned or have other outputs, for the card. */
  findings?: Findings;
}

/** What one call would do. */
export interface Proposal {
  /** For the user, and translated: "Read sales.csv". */
  title: string;
  /** What this call does beyond its tool's effect, its changes and its code. */
  effect?: Effect;
  /** Checked and applied before `run`. They need the edit right. */
  changes?: Change[];
  /** Code or a command that `run` executes. It needs the execute right. */
  code?: string;
  /** `code` with private cells as they are. Only the user who is asked sees it. */
  realCode?: string;
  /** The cells that `code` stands for, if they are in the notebook already. */
  codeCells?: readonly Cell[];
  /** Another tool whose work this call does. It must not be switched off. */
  actsAs?: string;
  /** Files that the code writes, from the server root. They need the edit right too. */
  writes?: string[];
  /** Whether it may have effects that undo cannot take back. */
  outside?: boolean;
  /** The cell that the call's card links to. */
  cell?: CellRef;
  /** Further text for the approval card, such as a subtask's message. */
  detail?: string;
  /** Why the user must be asked whatever is auto-approved, translated. */
  caution?: string;
  /** Whether the user has approved this very tool in advance. That covers the tool's own effect. */
  preapproved?: boolean;
  /** Advice for the model, should the user reject the call. */
  ifRejected?: string;
  /** Narrows "Allow for this task" to calls with the same scope, such as one site. */
  scope?: string;
  run(control: Control): Promise<ToolResult>;
}

export type Preview = Pick<Proposal, 'title' | 'changes' | 'code'>;

export interface Tool<Schema extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  schema: Schema;
  /** A JSON Schema that stands in for `schema`, where an MCP server checks the arguments itself. */
  parameters?: Record<string, unknown>;
  group: ToolGroup | 'always';
  /** What every call does. A proposal's changes and code add their own effects. */
  effect?: Effect;
  /** Whether `run` only waits for the user or a subtask, so that it may start again after a reload. */
  waits?: boolean;
  /** Whether a call of a reading tool goes on to change or run something. */
  acts?(args: Record<string, unknown>): boolean;
  available?(conditions: ToolConditions): boolean;
  /** Only reads. Throws a `Refusal` that the model can act on. */
  prepare(args: z.output<Schema>, context: ToolContext): Promise<Proposal>;
  /** What a call would do to cells, for showing while it is being written or waits its turn. */
  preview?(
    args: z.output<Schema>,
    notebook: Notebook,
    trans: Translation
  ): Preview | undefined;
}

/** Infers the arguments of `prepare` from the schema. */
export function defineTool<Schema extends z.ZodObject>(
  tool: Tool<Schema>
): Tool<Schema> {
  return tool;
}
