import { PathExt } from '@jupyterlab/coreutils';
import { NotebookPanel } from '@jupyterlab/notebook';
import {
  Kernel,
  KernelAPI,
  KernelConnection,
  KernelMessage
} from '@jupyterlab/services';
import { PromiseDelegate } from '@lumino/coreutils';
import { z } from 'zod';
import { messageOf, Refusal } from '../../base/errors';
import { parseOutputs } from '../../notebook/output';
import { Failure } from '../../verify/report';
import { CleanKernel, Ending } from '../../verify/run';
import { Companion, CompanionError } from '../../server/companion';
import { matchingKernel } from '../live/kernel-choice';

type Context = NotebookPanel['context'];

const ASKED_FOR_INPUT: Failure = {
  output_type: 'error',
  ename: 'Error',
  evalue: 'The cell asks for input, which a verification cannot give.',
  traceback: []
};

/**
 * Starts a kernel like the notebook's own. The server keeps it only while the request that
 * started it stays open, so it also ends with a page that crashes.
 */
export async function startCleanKernel(context: Context): Promise<CleanKernel> {
  const { serverSettings } = context.sessionContext.specsManager;
  const name = await kernelName(context);
  const lease = new AbortController();
  try {
    const response = await new Companion(serverSettings).request(
      'verify/kernel',
      {
        method: 'POST',
        body: { notebook: context.localPath, kernel: name },
        signal: lease.signal
      }
    );
    const id = z.string().parse(response.headers.get('X-Sidecell-Kernel'));
    const connection = new KernelConnection({
      model: { id, name },
      serverSettings,
      handleComms: false
    });
    return new LeasedKernel(connection, response.text(), lease);
  } catch (error) {
    lease.abort();
    const cause =
      error instanceof CompanionError && error.status === 404
        ? "Sidecell's server extension is not loaded."
        : messageOf(error);
    throw new Refusal(`A clean kernel could not be started. ${cause}`);
  }
}

async function kernelName({
  model: { metadata },
  path,
  sessionContext: { session, specsManager }
}: Context): Promise<string> {
  await specsManager.ready;
  const { specs } = specsManager;
  const wanted = metadata.kernelspec?.name || metadata.language_info?.name;
  const name =
    session?.kernel?.name ??
    (wanted ? matchingKernel(metadata, specs) : specs?.default);
  if (!name) {
    throw new Refusal(
      `The kernel "${wanted}" of ${PathExt.basename(path)} is not installed. Another must be selected for the notebook first.`
    );
  }
  return name;
}

class LeasedKernel implements CleanKernel {
  private readonly lost = new PromiseDelegate<Ending>();

  constructor(
    private readonly connection: Kernel.IKernelConnection,
    leaseEnd: Promise<unknown>,
    private readonly lease: AbortController
  ) {
    const lose = (): void => this.lost.resolve('kernel-lost');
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
  }

  execute(
    code: string,
    listener: (message: KernelMessage.IMessage) => void
  ): Promise<Ending> {
    const ending = this.request(code, listener).catch(
      (): Ending => 'kernel-lost'
    );
    return Promise.race([this.lost.promise, ending]);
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
    const [failure] = parseOutputs([{ ...content, output_type: 'error' }]);
    return content.status !== 'ok' && failure?.output_type === 'error'
      ? failure
      : ending;
  }
}
