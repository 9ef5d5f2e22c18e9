import { KernelMessage } from '@jupyterlab/services';

type Message = KernelMessage.IMessage;

/** The request that a message answers, unless it went to a subshell, which has its own queue. */
export function parentOf(message: Message): Partial<KernelMessage.IHeader> {
  const parent: Partial<KernelMessage.IHeader> = message.parent_header;
  // IRkernel echoes a null id as an empty object.
  return typeof parent.subshell_id === 'string' ? {} : parent;
}

/**
 * What a kernel's main shell is working on, from the messages to and from it. A connection's own
 * `status` will not do: it reads idle between two queued cells, and whenever a widget has
 * been answered during a cell.
 */
export class ShellQueue {
  /** Whether the shell has answered since the page connected. Until then, it may be running anything. */
  answered = false;
  /** The request being executed, whoever sent it. */
  current: string | undefined;
  /** How many requests have raised an error, whoever sent them. */
  failures = 0;
  /** Whether all code so far was the agent's. Undefined until any has been seen. */
  onlyAgentCode: boolean | undefined;
  /** The requests that the agent's runs have made. */
  readonly ofAgent = new Set<string>();
  /** This page's unfinished requests, in order. */
  private requests: { id: string; helper: boolean; code: boolean }[] = [];

  /** Whether any code but Sidecell's helpers is running or waiting to. */
  get busy(): boolean {
    return (
      this.runsOtherCode || this.requests.some(it => it.code && !it.helper)
    );
  }

  get runsOtherCode(): boolean {
    return this.current !== undefined && !this.isHelper(this.current);
  }

  get helpers(): string[] {
    return this.requests.filter(it => it.helper).map(it => it.id);
  }

  isHelper(id: string | undefined): boolean {
    return this.requests.find(it => it.id === id)?.helper ?? false;
  }

  has(id: string): boolean {
    return this.requests.some(it => it.id === id);
  }

  sent({ header }: Message, helper: boolean): void {
    const code = header.msg_type === 'execute_request';
    if (
      !header.subshell_id &&
      (code || header.msg_type === 'kernel_info_request')
    ) {
      this.requests.push({ id: header.msg_id, helper, code });
    }
  }

  /** For a request that is being executed already, and so goes before all others. */
  adopt(id: string): void {
    this.requests.unshift({ id, helper: false, code: true });
    this.current = id;
  }

  received(message: Message): void {
    const { msg_id: id, msg_type: type } = parentOf(message);
    if (id && message.header.msg_type === 'kernel_info_reply') {
      this.answered = true;
      this.finish(id);
    } else if (id && type === 'execute_request') {
      const state = stateIn(message);
      if (state === 'busy') {
        this.current = id;
      } else if (state === 'idle') {
        this.current = undefined;
        this.finish(id);
      } else if (isAborted(message)) {
        this.finish(id);
      } else if (message.header.msg_type === 'error') {
        this.failures++;
      } else if (KernelMessage.isExecuteInputMsg(message)) {
        // A higher count at first means that code had run before this page was watching.
        this.onlyAgentCode ??= message.content.execution_count === 1;
        this.onlyAgentCode &&= this.ofAgent.has(id) || this.isHelper(id);
      }
    }
  }

  /** Messages may be lost while the socket is down. The first answer afterwards says where things stand. */
  disconnected(): void {
    this.answered = false;
    if (this.current !== undefined && !this.has(this.current)) {
      this.current = undefined;
    }
  }

  /** The shell works in order, so whatever was sent earlier is over too. */
  finish(id: string): void {
    const count = this.requests.findIndex(it => it.id === id) + 1;
    const over = this.requests.splice(0, count);
    if (over.some(it => it.id === this.current)) {
      this.current = undefined;
    }
  }
}

/** The execution state that a status message announces. */
export function stateIn(message: Message): KernelMessage.Status | undefined {
  return KernelMessage.isStatusMsg(message)
    ? message.content.execution_state
    : undefined;
}

/** Whether a reply says that its request was dropped. IRkernel sends no status after such a one. */
export function isAborted({ content }: Message): boolean {
  return 'status' in content && content.status === 'aborted';
}
