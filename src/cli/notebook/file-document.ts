import { YNotebook } from '@jupyter/ydoc';
import type { ICell, INotebookContent } from '@jupyterlab/nbformat';
import type { Contents, Kernel } from '@jupyterlab/services';
import { fingerprint } from '../../base/fingerprint';
import { Holder, NotebookDocument } from '../../document/document';
import { kernelFor } from '../../kernel-client/live/kernel-choice';
import { readNotebook } from '../../server/notebook-files';
import { Server } from '../server/server';
import { ServerSession } from './server-session';

/** A notebook as it was read from its file, and has been changed since. */
export class FileDocument implements NotebookDocument, Holder {
  readonly context = this;
  readonly isReady = true;
  readonly ready = Promise.resolve();
  readonly localPath: string;
  readonly model = { sharedModel: new YNotebook(), readOnly: false };
  readonly sessionContext: ServerSession;
  readonly disposed: Holder['disposed'];

  private constructor(
    private readonly server: Server,
    readonly path: string,
    readonly contentsModel: Contents.IModel
  ) {
    this.localPath = path;
    this.sessionContext = new ServerSession(server, path);
    this.disposed = this.sessionContext.disposed;
    // Nobody collaborates here, and this would keep a timer running.
    this.model.sharedModel.awareness.destroy();
    const { cells, ...rest } = contentsModel.content as INotebookContent;
    this.model.sharedModel.fromJSON({ ...rest, cells: [] });
    this.model.sharedModel.insertCells(0, withIds(cells));
  }

  static async read(server: Server, path: string): Promise<FileDocument> {
    return new FileDocument(
      server,
      path,
      await readNotebook(server.contents, path)
    );
  }

  get isDisposed(): boolean {
    return this.sessionContext.isDisposed;
  }

  /** Resolves once the kernel has been launched. It may take longer to answer. */
  async connect(): Promise<Kernel.IKernelConnection | undefined> {
    const kernel = await this.sessionContext.connect(this.kernelName());
    if (kernel) {
      void this.noteKernel(kernel);
    }
    return kernel;
  }

  /** Where JupyterLab would ask which kernel to use, the default one will do if it has the notebook's language. */
  private kernelName(): string | undefined {
    const { specs } = this.server;
    const { metadata } = this.model.sharedModel;
    const language: unknown =
      metadata.language_info?.name ?? metadata.kernelspec?.language;
    const suits = specs.kernelspecs[specs.default]?.language === language;
    return kernelFor(metadata, specs) ?? (suits ? specs.default : undefined);
  }

  /** As in JupyterLab, the file says which kernel has run it. This alone is no reason to save it. */
  private async noteKernel(kernel: Kernel.IKernelConnection): Promise<void> {
    const { name } = kernel;
    const { display_name = name, language } =
      this.server.specs.kernelspecs[name] ?? {};
    const { sharedModel } = this.model;
    sharedModel.setMetadata('kernelspec', { name, display_name, language });
    sharedModel.setMetadata('language_info', (await kernel.info).language_info);
  }
}

/** Before nbformat 4.5 cells have no ids. These are the same at each reading, so that a task can be continued. */
function withIds(cells: readonly ICell[]): ICell[] {
  return cells.map((cell, index) => ({
    ...cell,
    id: cell.id ?? `c${fingerprint(`${index} ${String(cell.source)}`)}`
  }));
}
