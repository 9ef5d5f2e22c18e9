import { untilAborted } from '../base/abort';
import { Cell } from '../notebook/cell';
import { TurnEnd } from '../task/entry';
import { TaskLog } from '../task/log';
import { Usage } from '../task/message';
import { Subtask, ToolContext, ToolResult } from '../tools/tool';
import { Workspace } from '../workspace/workspace';
import { Activity } from './activity';
import { CallSetup, RequestSetupBuilder } from './request-setup';
import { LeftRuns } from './calls/left-runs';
import { Host } from './host';
import { Inbox } from './inbox';
import { Watcher } from './observe/watcher';

/** A host that may be able to start outside agents. */
export interface TurnHost extends Host {
  /** Has an outside agent answer. Undefined if it was cut short for a waiting message. */
  promptAgent?(id: string, turn: TurnContext): Promise<TurnEnd | undefined>;
}

/** One task during one turn: what the loop and its parts work with. */
export interface TurnContext {
  readonly host: TurnHost;
  readonly log: TaskLog;
  /** The top-level task's log, which holds what the user has allowed for the whole tree. */
  readonly rootLog: TaskLog;
  readonly depth: number;
  readonly workspace: Workspace;
  readonly activity: Activity;
  readonly inbox: Inbox;
  readonly setupBuilder: RequestSetupBuilder;
  readonly watcher: Watcher;
  readonly unfinished: ToolContext['unfinished'];
  readonly left: LeftRuns;
  /** Aborted by Stop, and when the turn is handed over. */
  readonly signal: AbortSignal;
  /** The setup for a call in the mode that the task is in now. */
  callSetup(): Promise<CallSetup>;
  /** Of the top-level task and all its subtasks. */
  usage(): Usage;
  /** Starts a subtask, or resumes that of the running call. Throws `Paused` if it is left unfinished. */
  delegate(subtask?: Subtask): Promise<ToolResult>;
}

/** The cells of the task's notebook. None if it has been closed. */
export function cellsOf({ workspace, signal }: TurnContext): Promise<Cell[]> {
  const cells = workspace.notebook().then(notebook => notebook.cells());
  return untilAborted(
    cells.catch(() => []),
    signal
  );
}

/** A subtask's turn has ended without a result. Its parent's turn ends too, and the call stays open. */
export class Paused extends Error {
  constructor(readonly end: TurnEnd) {
    super(end.text);
  }
}
