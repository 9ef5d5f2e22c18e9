import {
  Kernel,
  KernelAPI,
  KernelConnection,
  KernelMessage,
  ServerConnection
} from '@jupyterlab/services';
import { z } from 'zod';
import { within } from '../base/abort';
import { messageOf, Refusal } from '../base/errors';
import { parseOutputs } from '../notebook/output';
import { Companion, CompanionError } from '../server/companion';
import { Failure } from '../verify/report';
import { CallHelper, CleanKernel, Ending } from '../verify/subject';
import { callHelper } from './call-helper';

/** Long enough for a completion or a helper to end. */
const BUSY_WAIT = 3000;

const ASKED_FOR_INPUT: Failure = {
  output_type: 'error',
  ename: 'Error',
  evalue: 'The cell asks for input, which a verification cannot give.',
  traceback: []
};

/**
 * Starts a kernel in a notebook's folder. The server keeps it only while the request that
 * started it stays open, so it also ends with a page that crashes.
 */
export async function leaseKernel(
  serverSettings: ServerConnection.ISettings,
  notebook: string,
  { name, language }: { name: string; language: string }
): Promise<CleanKernel> {
  const lease = new AbortController();
  try {
    const response = await new Companion(serverSettings).request(
      'verify/kernel',
      {
        method: 'POST',
        body: { notebook, kernel: name },
        signal: lease.signal
      }
    );
    const id = z.string().parse(response.headers.get('X-Sidecell-Kernel'));
    const connection = new KernelConnection({
      model: { id, name },
      serverSettings,
      handleComms: false
    });
    return new LeasedKernel(connection, language, response.text(), lease);
  } catch (error) {
    lease.abort();
    const cause =
      error instanceof CompanionError && error.status === 404
        ? "Sidecell's server extension is not loaded."
        : messageOf(error);
    throw new Refusal(`A clean kernel could not be started. ${cause}`);
  }
}

/** Calls a Python helper in the user's kernel, unless that is at work on something long. */
export async function askIdleKernel(
  connection: Kernel.IKernelConnection,
  language: string,
  helper: string,
  args: Record<string, unknown>
): Promise<unknown> {
  if (connection.status === 'busy') {
    await within(nextStatus(connection), BUSY_WAIT);
  }
  return connection.status === 'idle'
    ? callPython(connection, language, helper, args)
    : undefined;
}

function nextStatus({
  statusChanged
}: Kernel.IKernelConnection): Promise<void> {
  return new Promise(resolve => {
    const changed = (): void => {
      statusChanged.disconnect(changed);
      resolve();
    };
    statusChanged.connect(changed);
  });
}

/** Resolves with undefined if the kernel has no answer, which Verify takes as "not checked". */
async function callPython(
  connection: Kernel.IKernelConnection,
  language: string,
  helper: string,
  args: Record<string, unknown>,
  latestReply?: unknown
): Promise<unknown> {
  return language.toLowerCase() === 'python'
    ? callHelper(connection, 'python', helper, args, latestReply).catch(
        () => undefined
      )
    : undefined;
}

class LeasedKernel implements CleanKernel {
  private readonly lost: Promise<void>;
  private latestReply: unknown;

  constructor(
    private readonly connection: Kernel.IKernelConnection,
    private readonly language: string,
    leaseEnd: Promise<unknown>,
    private readonly lease: AbortController
  ) {
    this.lost = new Promise(resolve => {
      const lose = (): void => resolve();
      leaseEnd.then(lose, lose);
      // A gateway restarts a kernel that dies, and later cells would run without the earlier ones.
      connection.statusChanged.connect((_, status) => {
        if (['restarting', 'autorestarting', 'dead'].includes(status)) {
          lose();
        }
      });
      // JupyterLab has given up reconnecting.
      connection.connectionStatusChanged.connect((_, status) => {
        if (status === 'disconnected') {
          lose();
        }
      });
    });
  }

  readonly call: CallHelper = (helper, args) =>
    Promise.race([
      this.lost,
      callPython(this.connection, this.language, helper, args, this.latestReply)
    ]);

  execute(
    code: string,
    listener: (message: KernelMessage.IMessage) => void
  ): Promise<Ending> {
    const ending = this.request(code, listener).catch(
      (): Ending => 'kernel-lost'
    );
    return Promise.race([this.lost.then((): Ending => 'kernel-lost'), ending]);
  }

  async shutDown(): Promise<void> {
    const { id, serverSettings } = this.connection;
    this.connection.dispose();
    // It is gone already if it died. After any other failure, the end of the lease ends it.
    await KernelAPI.shutdownKernel(id, serverSettings).catch(() => undefined);
    this.lease.abort();
  }

  private async request(
    code: string,
    listener: (message: KernelMessage.IMessage) => void
  ): Promise<Ending> {
    const { iopubMessage } = this.connection;
    this.latestReply = undefined;
    const future = this.connection.requestExecute({
      code,
      allow_stdin: false,
      stop_on_error: false
    });
    // The future itself is not told of updates to another cell's display.
    const forward = (_: unknown, message: KernelMessage.IMessage): void => {
      if (message.parent_header.msg_id === future.msg.header.msg_id) {
        listener(message);
      }
    };
    let ending: Ending = 'ok';
    // Some kernels ask regardless, and would wait for ever.
    future.onStdin = ({ header }) => {
      ending = ASKED_FOR_INPUT;
      future.sendInputReply(
        { status: 'ok', value: '' },
        header as KernelMessage.IInputReplyMsg['parent_header']
      );
    };
    iopubMessage.connect(forward);
    const reply = await future.done.finally(() =>
      iopubMessage.disconnect(forward)
    );
    listener(reply);
    const { content } = reply;
    this.latestReply = content;
    const [failure] = parseOutputs([{ ...content, output_type: 'error' }]);
    return content.status !== 'ok' && failure?.output_type === 'error'
      ? failure
      : ending;
  }
}
