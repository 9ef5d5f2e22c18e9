import { firstLine } from '../base/plain-text';
import { SystemInfo } from '../workspace/system-info';
import { withLabels } from './attachment';
import { EntryOf, OutsideAgent, TaskEntry, Todo } from './entry';
import { ToolCall } from './message';

const TITLE_LENGTH = 120;

/** A call of the latest reply that has no result yet. */
export interface OpenCall {
  call: ToolCall;
  /** `waiting` is a started call that only waits; `started` may have had effects. */
  stage: 'new' | 'asked' | 'waiting' | 'started';
  /** The id of the subtask that it waits for. */
  child?: string;
}

/** Where a task stands. */
export interface TaskState {
  notebook: string;
  parent?: string;
  title: string;
  mode: string;
  /** The model that the task last used or was given, and the id of the one that it has in each mode. */
  profile?: EntryOf<'profile'>;
  profiles?: ReadonlyMap<string, string>;
  todos: Todo[];
  system?: SystemInfo;
  /** The model whose native calls have failed in this task. */
  fellBack?: string;
  /** The outside agent whose calls make up the latest turn. */
  agent?: OutsideAgent;
  /** Who the turn that is under way has been handed over to. */
  driver?: EntryOf<'handed-over'>['to'];
  openCalls: OpenCall[];
  /** How the last turn ended. Undefined while one is under way, or was when its page closed. */
  turnEnd?: EntryOf<'turn-ended'>;
  /** The result that the model has presented, unless the conversation has gone on since. */
  completion?: string;
  closed?: EntryOf<'closed'>['status'];
  context?: { used: number; window: number };
}

export const FIRST_STATE: TaskState = {
  notebook: '',
  title: '',
  mode: '',
  todos: [],
  openCalls: []
};

export function stateAfter(state: TaskState, entry: TaskEntry): TaskState {
  return { ...state, ...settings(entry, state), ...progress(entry, state) };
}

function settings(entry: TaskEntry, state: TaskState): Partial<TaskState> {
  switch (entry.type) {
    case 'started':
      return {
        notebook: entry.notebook,
        mode: entry.mode,
        parent: entry.parent
      };
    case 'damaged':
      return entry.known;
    case 'moved':
      return { notebook: entry.notebook };
    case 'user':
      return {
        title: state.title || firstLine(withLabels(entry), TITLE_LENGTH),
        agent: entry.agent
      };
    case 'titled':
      return { title: entry.title };
    case 'system':
      return { system: entry.info };
    case 'fell-back':
      return { fellBack: entry.model };
    case 'mode':
      return { mode: entry.mode };
    case 'profile':
      return {
        profile: entry,
        profiles: new Map(entry.picked ? [] : state.profiles).set(
          entry.mode,
          entry.id
        )
      };
    case 'todos':
      return { todos: entry.todos };
    case 'tool-ended':
      return {
        mode: entry.mode ?? state.mode,
        todos: entry.todos ?? state.todos
      };
    default:
      return {};
  }
}

function progress(entry: TaskEntry, state: TaskState): Partial<TaskState> {
  const advance = (
    id: string,
    step: Partial<OpenCall>
  ): Partial<TaskState> => ({
    turnEnd: undefined,
    openCalls: state.openCalls.map(open =>
      open.call.id === id ? { ...open, ...step } : open
    )
  });
  switch (entry.type) {
    case 'user':
      return { turnEnd: undefined, completion: undefined, closed: undefined };
    case 'reminder':
      return { completion: undefined };
    case 'code-ended':
      return entry.wakes ? { turnEnd: undefined, completion: undefined } : {};
    case 'handed-over':
      return { turnEnd: undefined, driver: entry.to };
    case 'reply':
      return {
        turnEnd: undefined,
        context: entry.context ?? state.context,
        openCalls: entry.calls.map(call => ({ call, stage: 'new' }))
      };
    case 'asked':
      return advance(entry.callId, { stage: 'asked' });
    case 'tool-started':
      return advance(entry.callId, {
        stage: entry.waits ? 'waiting' : 'started'
      });
    case 'delegated':
      return advance(entry.callId, { child: entry.child });
    case 'tool-ended':
      return {
        turnEnd: undefined,
        completion: entry.completion ?? state.completion,
        openCalls: state.openCalls.filter(
          ({ call }) => call.id !== entry.callId
        )
      };
    case 'damaged':
      // The line may have started or ended any of them, so none may run now.
      return {
        openCalls: state.openCalls.map(open =>
          open.child ? open : { ...open, stage: 'started' }
        )
      };
    case 'condensed':
      return {
        context: state.context && { ...state.context, used: entry.tokensAfter }
      };
    case 'turn-ended':
      return { turnEnd: entry, driver: undefined };
    case 'closed':
      return { closed: entry.status };
    default:
      return {};
  }
}
