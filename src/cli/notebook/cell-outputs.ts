import type { ISharedCodeCell } from '@jupyter/ydoc';
import type { IOutput } from '@jupyterlab/nbformat';
import { KernelMessage } from '@jupyterlab/services';
import { KernelWatch } from '../../kernel-client/live/kernel-watch';
import { parentOf, stateIn } from '../../kernel-client/live/shell-queue';
import { Collector } from '../../notebook/collector';

/** How often a running cell takes over what has come, in ms. Each time is a save. */
const REFRESH_MS = 2000;

interface Request {
  id: string;
  collector: Collector;
  count: number | null;
  /** How many of its reply and its idle status are still to come. */
  awaited: number;
  behind: boolean;
}

/** Does what a cell's widget does in JupyterLab: turns the kernel's messages into the cell's outputs. */
export class CellOutputs {
  /** Each cell's latest request. It is kept after its end, since a thread or a later cell may still add to it. */
  private readonly requests = new Map<string, Request>();
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    watch: KernelWatch,
    private readonly find: (id: string) => ISharedCodeCell | undefined,
    private readonly changed: () => void
  ) {
    watch.message.connect((_, message) => this.onMessage(message));
    watch.lost.connect(() => this.onLost());
  }

  /** Empties a cell, and fills it from the answers to a request. */
  follow(cellId: string, id: string): void {
    const collector = new Collector();
    this.requests.set(cellId, {
      id,
      collector,
      count: null,
      awaited: 2,
      behind: true
    });
    this.refresh();
  }

  /** For a cell whose outputs have been replaced. */
  forget(cellId: string): void {
    this.requests.delete(cellId);
  }

  /** Brings the cells up to date with all that has come. */
  refresh(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const [cellId, request] of this.requests) {
      const cell = request.behind ? this.find(cellId) : undefined;
      request.behind = false;
      if (cell) {
        const { collector, count, awaited } = request;
        cell.setOutputs(collector.cell.stored(count) as IOutput[]);
        cell.execution_count = awaited > 0 ? null : count;
        cell.executionState = awaited > 0 ? 'running' : 'idle';
        this.changed();
      }
    }
  }

  private onMessage(message: KernelMessage.IMessage): void {
    const parent = parentOf(message).msg_id;
    for (const request of this.requests.values()) {
      if (request.id === parent) {
        this.take(request, message);
      } else if (
        message.header.msg_type === 'update_display_data' &&
        request.collector.cell.updatable
      ) {
        request.collector.updateDisplay(message);
        this.refreshSoon(request);
      }
    }
  }

  private take(request: Request, message: KernelMessage.IMessage): void {
    request.collector.add(message);
    if (KernelMessage.isExecuteInputMsg(message)) {
      request.count = message.content.execution_count;
    }
    this.refreshSoon(request);
    const ends =
      message.header.msg_type === 'execute_reply' ||
      stateIn(message) === 'idle';
    if (ends && --request.awaited === 0) {
      this.refresh();
    }
  }

  private refreshSoon(request: Request): void {
    request.behind = true;
    this.timer ??= setTimeout(() => this.refresh(), REFRESH_MS);
  }

  private onLost(): void {
    for (const request of this.requests.values()) {
      request.behind ||= request.awaited > 0;
      request.awaited = 0;
    }
    this.refresh();
    this.requests.clear();
  }
}
