import type { INotebookContent } from '@jupyterlab/nbformat';
import { asCode } from '../../document/cell';
import { LastSaved } from '../../document/last-saved';
import { mergeFile } from '../../document/merge';
import { NotebookWatch } from '../../document/notebook-watch';
import { SharedNotebook } from '../../document/shared-notebook';
import { subjectOf } from '../../document/subject';
import { View } from '../../document/write';
import { staleTextIn } from '../../document/stale-text';
import { RunMetadata } from '../../notebook/kernel';
import { Subject } from '../../verify/subject';
import { Verifier } from '../../verify/verifier';
import { draw } from '../images';
import { CellOutputs } from './cell-outputs';
import { FileDocument } from './file-document';

/** A notebook that no page shows. `saveSoon` is called after each change. */
export class FileNotebook extends SharedNotebook {
  readonly verifier: Verifier;
  protected readonly view: View = {
    removing: (_, edit) => edit(),
    moving: (_, __, edit) => edit(),
    replacingOutputs: (index, _, edit) => {
      this.outputs.forget(this.shared.getCell(index).id);
      edit();
    }
  };
  private readonly outputs: CellOutputs;

  constructor(
    readonly document: FileDocument,
    private readonly saveSoon: () => void,
    subject: Subject = subjectOf(document, draw)
  ) {
    super(new NotebookWatch(document));
    this.verifier = new Verifier(subject);
    this.outputs = new CellOutputs(
      this.ownKernel.watch,
      id => asCode(this.find(id)),
      () => this.changed()
    );
    // The outputs that the Markdown quotes have to be seen before any cell runs.
    staleTextIn(document);
  }

  /** As in a notebook that has just been opened. */
  get activeCellId(): string | undefined {
    return this.document.model.sharedModel.cells[0]?.id;
  }

  /** Puts what running cells have shown so far into them. */
  takeOutputs(): void {
    this.outputs.refresh();
  }

  /** Takes in what the user has saved to the file since `base`. */
  merge(base: LastSaved, file: INotebookContent): void {
    mergeFile(this.view, this.shared, base, file, 'file');
    this.verifier.noticeChange();
  }

  protected changed(): void {
    this.verifier.noticeChange();
    this.saveSoon();
  }

  protected render(): Promise<void> {
    return Promise.resolve();
  }

  protected async send(id: string, metadata: RunMetadata): Promise<void> {
    const cell = asCode(this.find(id));
    const { connection } = this.ownKernel.watch;
    if (!cell || !connection) {
      return;
    }
    const future = connection.requestExecute(
      // Nobody is there to answer `input()`, so it raises an error in place of waiting.
      { code: cell.source, allow_stdin: false, stop_on_error: true },
      true,
      { ...metadata, cellId: id }
    );
    // Some kernels ask regardless.
    future.onStdin = ({ header }) =>
      future.sendInputReply(
        { status: 'ok', value: '' },
        header as Parameters<typeof future.sendInputReply>[1]
      );
    cell.setMetadata('trusted', true);
    cell.deleteMetadata('execution');
    this.outputs.follow(id, future.msg.header.msg_id);
    await future.done;
  }
}
