import type {
  ContentBlock,
  RequestPermissionOutcome,
  RequestPermissionRequest,
  SessionUpdate,
  ToolCallUpdate
} from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { closeOpenCalls } from '../agent/calls/close';
import { OutsideCalls } from '../agent/outside/outside-calls';
import { TurnContext } from '../agent/turn-context';
import { deliverable } from '../agent/turn-mode';
import { todo, Todo } from '../task/entry';
import { AgentFacts } from './agent';
import { requireConfinement } from './confinement';
import { askAboutOwnCall, isForSidecell, logOwnCall } from './own-calls';
import type { Listener } from './session';

/** Why a prompt is cancelled when the user has typed more. */
export const MESSAGE_WAITS = new Error('A message waits.');

const PLANNING = /^(todowrite|taskcreate|taskupdate)$/i;

interface RunningCall {
  call: ToolCallUpdate;
  /** A call for Sidecell gets its card from the pipeline, and one that plans shows as the todo list. */
  is: 'for-sidecell' | 'planning' | 'own';
}

/** Puts what an agent reports during one prompt into the task's log, in turn with its calls. */
export class Report implements Listener {
  /** The agent's last words. */
  answer = '';
  private draft = { text: '', reasoning: '' };
  private since = Date.now();
  private readonly running = new Map<string, RunningCall>();
  private readonly ending = new AbortController();

  constructor(
    private readonly agent: AgentFacts,
    private readonly turn: TurnContext,
    private readonly calls: OutsideCalls
  ) {
    this.show();
  }

  /** Aborts when the prompt must not go on. */
  get signal(): AbortSignal {
    return this.ending.signal;
  }

  update(update: SessionUpdate): void {
    void this.inOrder(() => this.take(update));
  }

  async ask({
    options,
    toolCall
  }: RequestPermissionRequest): Promise<RequestPermissionOutcome> {
    const allowed = await this.inOrder(() => this.decide(toolCall));
    // An answer for always would outlast the task, in the agent's own settings.
    const wanted = allowed ? 'allow_once' : 'reject_once';
    const option = options.find(({ kind }) => kind === wanted);
    return option && allowed !== undefined
      ? { outcome: 'selected', optionId: option.optionId }
      : { outcome: 'cancelled' };
  }

  /** Logs what is still open when the prompt has ended, in whatever way. */
  async finish(): Promise<void> {
    this.ending.abort();
    await this.calls.inOrder(async () => {
      closeOpenCalls(this.turn.log);
      this.logDraft();
      for (const { call, is } of this.running.values()) {
        if (is === 'own') {
          await logOwnCall(call, this.agent, this.turn);
        }
      }
      this.turn.activity.enter({ name: 'preparing' });
    });
  }

  /** A fault ends the prompt, and gives undefined. */
  private inOrder<T>(work: () => Promise<T>): Promise<T | undefined> {
    return this.calls
      .inOrder(async () => {
        const result = await work();
        this.show();
        return result;
      })
      .catch((error: unknown) => void this.ending.abort(error));
  }

  private async take(update: SessionUpdate): Promise<void> {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        this.draft.text += textOf(update.content);
        break;
      case 'agent_thought_chunk':
        this.draft.reasoning += textOf(update.content);
        break;
      case 'plan':
        this.logPlan(update.entries);
        break;
      case 'tool_call':
      case 'tool_call_update':
        await this.follow(update);
        break;
    }
  }

  private async follow(update: ToolCallUpdate): Promise<void> {
    const { agent, running, turn } = this;
    const isNew = !running.has(update.toolCallId);
    const { call, is } = this.merge(update);
    if (isNew) {
      this.logDraft();
      await requireConfinement(agent, turn);
    }
    if (call.status === 'completed' || call.status === 'failed') {
      running.delete(call.toolCallId);
      if (is === 'own') {
        await logOwnCall(call, agent, turn);
      } else if (is === 'planning' && call.status === 'completed') {
        // OpenCode reports no plan, so it is read from the call.
        const { data } = z
          .object({ todos: z.array(todo) })
          .safeParse(call.rawInput);
        if (data) {
          this.logPlan(data.todos);
        }
      }
      // The protocol takes no message during a prompt, so this one ends between two steps.
      if (running.size === 0 && deliverable(turn.inbox, turn.log).length > 0) {
        this.ending.abort(MESSAGE_WAITS);
      }
    }
  }

  private async decide(update: ToolCallUpdate): Promise<boolean> {
    const { agent, turn } = this;
    const { call, is } = this.merge(update);
    await requireConfinement(agent, turn);
    if (is === 'for-sidecell') {
      return true;
    }
    this.logDraft();
    const signal = AbortSignal.any([turn.signal, this.signal]);
    const decision = await askAboutOwnCall(call, agent, { ...turn, signal });
    if (decision.choice === 'reject' && decision.reason.trim()) {
      turn.inbox.add({ text: decision.reason });
    }
    return decision.choice !== 'reject';
  }

  /** An update holds only what has changed. The call's first title says whose it is. */
  private merge(update: ToolCallUpdate): RunningCall {
    const known = this.running.get(update.toolCallId);
    const given = Object.entries(update).filter(([, value]) => value !== null);
    const call = {
      ...known?.call,
      ...Object.fromEntries(given),
      toolCallId: update.toolCallId
    };
    const merged = { call, is: known?.is ?? this.kindOf(update) };
    this.running.set(update.toolCallId, merged);
    return merged;
  }

  private kindOf(call: ToolCallUpdate): RunningCall['is'] {
    if (isForSidecell(call, this.agent)) {
      return 'for-sidecell';
    }
    return PLANNING.test(call.name ?? call.title ?? '') ? 'planning' : 'own';
  }

  private logPlan(entries: readonly Todo[]): void {
    const todos = entries
      .filter(({ content }) => content.trim())
      .map(({ content, status }) => ({ content, status }));
    this.turn.log.add({ type: 'todos', todos });
  }

  private logDraft(): void {
    const { text, reasoning } = this.draft;
    if (text.trim() || reasoning.trim()) {
      this.turn.log.add({
        type: 'reply',
        text,
        reasoning: reasoning || undefined,
        calls: [],
        model: this.agent.name
      });
      this.answer = text;
    }
    this.draft = { text: '', reasoning: '' };
    this.since = Date.now();
  }

  private show(): void {
    const calls = [...this.running.values()]
      .filter(({ is }) => is === 'own')
      .map(({ call }) => ({
        id: call.toolCallId,
        name: call.title ?? '',
        arguments: ''
      }));
    this.turn.activity.enter({
      name: 'requesting',
      draft: { ...this.draft, calls },
      since: this.since
    });
  }
}

function textOf(content: ContentBlock): string {
  return content.type === 'text' ? content.text : '';
}
