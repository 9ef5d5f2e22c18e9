import { posix } from 'node:path';
import {
  Kernel,
  KernelConnection,
  Session,
  SessionAPI
} from '@jupyterlab/services';
import { Signal } from '@lumino/signaling';
import { KernelSession } from '../../kernel-client/live/session';
import { Server } from '../server/server';

/** The server's session for a notebook. One that exists already is joined, and later left running. */
export class ServerSession implements KernelSession {
  readonly kernelChanged = new Signal<this, void>(this);
  readonly sessionChanged = new Signal<this, void>(this);
  readonly statusChanged = new Signal<this, Kernel.Status>(this);
  readonly disposed = new Signal<this, void>(this);
  readonly specsManager: KernelSession['specsManager'];
  readonly isTerminating = false;
  session: { kernel: Kernel.IKernelConnection } | null = null;
  isDisposed = false;
  isRestarting = false;
  /** The id of the session, if it was started here. */
  private own: string | undefined;

  constructor(
    private readonly server: Server,
    private readonly path: string
  ) {
    const { specs, companion } = server;
    this.specsManager = {
      specs,
      serverSettings: companion.settings,
      ready: Promise.resolve()
    };
  }

  get hasNoKernel(): boolean {
    return !this.session;
  }

  get isReady(): boolean {
    return !this.isRestarting;
  }

  get kernelDisplayName(): string {
    const name = this.session?.kernel.name ?? '';
    return this.server.specs.kernelspecs[name]?.display_name ?? name;
  }

  get kernelDisplayStatus(): string {
    return this.session?.kernel.status ?? 'unknown';
  }

  get pendingInput(): boolean {
    return this.session?.kernel.hasPendingInput ?? false;
  }

  /** Joins the notebook's kernel, or else starts the one of this name, if any. */
  async connect(
    name: string | undefined
  ): Promise<Kernel.IKernelConnection | undefined> {
    const { serverSettings } = this.specsManager;
    const running = await SessionAPI.listRunning(serverSettings);
    const model =
      running.find(({ path, kernel }) => path === this.path && kernel) ??
      (name ? await this.start(name) : undefined);
    if (!model?.kernel) {
      return undefined;
    }
    const kernel = new KernelConnection({
      model: model.kernel,
      serverSettings,
      handleComms: false
    });
    kernel.statusChanged.connect((_, status) =>
      this.statusChanged.emit(status)
    );
    this.session = { kernel };
    this.kernelChanged.emit();
    return kernel;
  }

  async restartKernel(): Promise<void> {
    this.isRestarting = true;
    this.statusChanged.emit('restarting');
    try {
      await this.session?.kernel.restart();
    } finally {
      this.isRestarting = false;
      this.statusChanged.emit('unknown');
    }
  }

  /** Lets the kernel outlast `close`. */
  disown(): void {
    this.own = undefined;
  }

  async close(): Promise<void> {
    this.isDisposed = true;
    this.disposed.emit();
    this.session?.kernel.dispose();
    if (this.own && !this.server.lost.aborted) {
      await SessionAPI.shutdownSession(
        this.own,
        this.specsManager.serverSettings
      );
    }
  }

  private async start(name: string): Promise<Session.IModel> {
    const { path } = this;
    const model = await SessionAPI.startSession(
      { path, name: posix.basename(path), type: 'notebook', kernel: { name } },
      this.specsManager.serverSettings
    );
    this.own = model.id;
    return model;
  }
}
