import type { ISharedCell, YNotebook } from '@jupyter/ydoc';
import { languageOf } from '../kernel-client/live/kernel-language';
import { KernelWatch } from '../kernel-client/live/kernel-watch';
import { Cell } from '../notebook/cell';
import { PrivateData } from '../privacy/private-data';
import { serverParser } from '../server/live/parser';
import type { Dataflow } from '../staleness/dataflow';
import { NameCache, Parser } from '../staleness/names';
import { Runs } from '../staleness/runs';
import { isPrivateCell } from './cell';
import { cellReader } from './cell-reader';
import { closed, Holder } from './document';
import { NotebookRecordStore } from './record-store';
import { runsOf } from './run-history';
import { watchCells } from './watch-cells';

/**
 * What has to be seen from the moment that a notebook opens: its kernel's traffic, the code that
 * runs, and which cells are private. It only takes notes, and all that acts on them loads on first use.
 */
export class NotebookWatch {
  readonly kernel: KernelWatch;
  readonly runs: Runs;
  readonly privateData: PrivateData;
  readonly parse: Parser;
  /** When the file had last been saved as it was opened. */
  fileTime: number | undefined;
  private readonly names: NameCache;
  private readonly read: (cell: ISharedCell) => Cell;

  /** `browser` keeps what is private in a notebook that is never saved. */
  constructor(
    readonly holder: Holder,
    browser?: () => Storage
  ) {
    const { context } = holder;
    const { serverSettings } = context.sessionContext.specsManager;
    this.kernel = new KernelWatch(context.sessionContext);
    this.runs = runsOf(context, this.kernel);
    this.privateData = new PrivateData(
      new NotebookRecordStore(context, serverSettings.baseUrl, browser),
      this.runs
    );
    this.parse = serverParser(serverSettings);
    this.names = new NameCache(this.parse);
    this.read = cellReader(this.shared, this.kernel, this.runs);
    this.followTags();
    this.followKernel();
    void context.ready.then(() => {
      this.fileTime = Date.parse(context.contentsModel?.last_modified ?? '');
    });
  }

  /** Its interface leaves out the undo managers. */
  get shared(): YNotebook {
    const { context, isDisposed } = this.holder;
    if (isDisposed) {
      throw closed(context.path);
    }
    return context.model.sharedModel as YNotebook;
  }

  /** The cells as the user has them. The agent reads them only through `Shield`. */
  unshieldedCells(): Cell[] {
    return this.shared.cells.map(this.read);
  }

  /** The cells whose outputs are hidden, whether they are private or derived. Undefined if nothing is private. */
  hiddenCells(): Set<string> | undefined {
    const cells = this.unshieldedCells();
    if (!this.privateData.update(cells, this.kernel.connection?.id)) {
      this.privateData.clear();
      return undefined;
    }
    const privacy = this.privateData.privacy(cells);
    return new Set(
      cells.flatMap(({ id }) => (privacy.hidesOutputsOf(id) ? id : []))
    );
  }

  async dataflow(): Promise<Dataflow> {
    const { analyse } = await import('../staleness/dataflow');
    return analyse(this.unshieldedCells(), this.runs, this.pythonNames);
  }

  /** Undefined in a notebook of another language. */
  get pythonNames(): NameCache | undefined {
    const language = languageOf(this.kernel.session, this.shared.metadata);
    return language === 'python' ? this.names : undefined;
  }

  private followTags(): void {
    const { holder, privateData } = this;
    const stop = watchCells(this.shared, (cell, change) => {
      if (!change || change.metadataChange) {
        const { id } = cell;
        privateData.history.noteTag({ id, private: isPrivateCell(cell) });
      }
    });
    holder.disposed.connect(stop);
  }

  private followKernel(): void {
    const { holder, kernel, privateData } = this;
    kernel.message.connect((_, { header, metadata: { cellId }, content }) => {
      const isRun = header.msg_type === 'execute_request' && 'code' in content;
      if (
        isRun &&
        typeof cellId === 'string' &&
        typeof content.code === 'string'
      ) {
        privateData.noteRun(content.code, cellId);
      }
    }, holder);
    kernel.lost.connect((_, cause) => {
      // Closing the view counts as a shutdown too. After a real one, the next kernel has another id.
      if (cause !== 'shut down' && !holder.isDisposed) {
        privateData.noteRestart(this.unshieldedCells());
      }
    }, holder);
  }
}
