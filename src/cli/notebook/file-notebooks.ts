import { closed } from '../../document/document';
import { createEmpty } from '../../server/notebook-files';
import { Leases } from '../../notebook/leases';
import { Server } from '../server/server';
import { FileDocument } from './file-document';
import { FileNotebook } from './file-notebook';
import { Merge, Saver } from './saver';

interface Open {
  notebook: FileNotebook;
  saver: Saver;
}

/** The notebooks that this process works in, each with its kernel. */
export class FileNotebooks {
  /** Aborts, with the cause, when work cannot go on: a file may not be saved, or the server is gone. */
  readonly failure: AbortSignal;
  private readonly failing = new AbortController();
  private readonly opening = new Map<string, Promise<FileNotebook>>();
  private readonly loaded = new Map<string, Open>();
  private isClosed = false;

  constructor(
    private readonly server: Server,
    private readonly leases: Leases,
    /** Whether pages may have the notebooks open, and edit them meanwhile. */
    private readonly sharesFiles: boolean
  ) {
    this.failure = AbortSignal.any([server.lost, this.failing.signal]);
  }

  find(path: string): FileNotebook | undefined {
    return this.loaded.get(path)?.notebook;
  }

  open(path: string): Promise<FileNotebook> {
    if (this.isClosed) {
      return Promise.reject(closed(path));
    }
    const opening = this.opening.get(path) ?? this.load(path);
    this.opening.set(path, opening);
    opening.catch(() => this.opening.delete(path));
    return opening;
  }

  /** The new notebook gets the kernel of the one at `origin`, or else the default one. */
  async create(path: string, origin = ''): Promise<FileNotebook> {
    const { contents, specs } = this.server;
    const { session } = this.find(origin)?.document.sessionContext ?? {};
    const name = session?.kernel.name ?? specs.default;
    await createEmpty(contents, path, specs.kernelspecs[name]);
    return this.open(path);
  }

  async remove(path: string): Promise<void> {
    await this.saved();
    await this.find(path)?.document.sessionContext.close();
    this.loaded.delete(path);
    this.opening.delete(path);
    await this.server.contents.delete(path);
  }

  /** Resolves once the files have every change so far. */
  async saved(): Promise<void> {
    const all = [...this.loaded.values()];
    all.forEach(({ notebook }) => notebook.takeOutputs());
    const saving = all.map(({ saver }) => saver.saved());
    await Promise.allSettled(saving);
    await Promise.all(saving);
  }

  /** Merges what the user has saved to a shared file. */
  async takeInEdits(path: string): Promise<void> {
    await this.loaded.get(path)?.saver.takeInEdits();
  }

  /** Whether work can go on in a notebook as it was read, if it was. */
  async isCurrent(path: string): Promise<boolean> {
    const saver = this.loaded.get(path)?.saver;
    return !this.failure.aborted && ((await saver?.isCurrent()) ?? true);
  }

  /** Spares the kernels of the notebooks that somebody else has opened or written since. */
  async leaveSharedKernels(): Promise<void> {
    for (const [path, { notebook, saver }] of this.loaded) {
      // Others' claims are known only to one who has a claim there.
      await this.leases.take(path, 'call').catch(() => undefined);
      if (this.leases.other(path, 'open') || !(await saver.isCurrent())) {
        notebook.document.sessionContext.disown();
      }
    }
  }

  /** Shuts down the kernels that were started here. */
  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.allSettled(this.opening.values());
    await Promise.allSettled(
      [...this.loaded.values()].map(({ notebook }) => {
        notebook.verifier.stop();
        return notebook.document.sessionContext.close();
      })
    );
  }

  private async load(path: string): Promise<FileNotebook> {
    const { server, leases } = this;
    const fail = (error: unknown): void => this.failing.abort(error);
    const document = await FileDocument.read(server, path);
    const merge: Merge = (base, file) => notebook.merge(base, file);
    const saver = new Saver(
      document,
      server.contents,
      leases,
      fail,
      this.sharesFiles ? merge : undefined
    );
    // The claim makes pages merge too. The task's own notebook gets it with the turn.
    if (this.sharesFiles && this.loaded.size > 0) {
      await leases.take(path, 'drive');
    }
    const notebook: FileNotebook = new FileNotebook(document, () =>
      saver.saveSoon()
    );
    const kernel = await document.connect();
    kernel?.connectionStatusChanged.connect((_, status) => {
      // JupyterLab's client has given up reconnecting.
      if (status === 'disconnected' && !kernel.isDisposed) {
        fail(new Error('The connection to the Jupyter server was lost.'));
      }
    });
    this.loaded.set(path, { notebook, saver });
    return notebook;
  }
}
