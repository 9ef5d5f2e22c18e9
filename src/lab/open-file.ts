import { JupyterFrontEnd } from '@jupyterlab/application';
import { IDocumentManager } from '@jupyterlab/docmanager';
import { DocumentModel, DocumentRegistry } from '@jupyterlab/docregistry';
import { NotebookModel } from '@jupyterlab/notebook';
import { Contents } from '@jupyterlab/services';
import { messageOf, Refusal } from '../base/errors';
import type { OpenDocument } from '../server/files';
import { staleFile, withUnixLineEnds } from '../workspace/files';
import { differingSpan } from '../workspace/replace';

const BOM = '\ufeff';

/** The text files and notebooks that are open in JupyterLab. */
export function openFiles(
  shell: JupyterFrontEnd.IShell,
  documents: IDocumentManager
): OpenDocument[] {
  const widgets = [...shell.widgets('main'), ...shell.widgets('down')];
  const contexts = new Set(
    widgets.flatMap(widget => documents.contextForWidget(widget) ?? [])
  );
  return [...contexts]
    .filter(
      ({ isReady, model, contentsModel }) =>
        isReady &&
        (model instanceof NotebookModel ||
          (model instanceof DocumentModel &&
            contentsModel?.format !== 'base64'))
    )
    .map(context => new OpenFile(context, documents.services.contents));
}

class OpenFile implements OpenDocument {
  constructor(
    private readonly context: DocumentRegistry.Context,
    private readonly contents: Contents.IManager
  ) {}

  get path(): string {
    return this.context.localPath;
  }

  get hasUnsavedEdits(): boolean {
    return this.context.model.dirty;
  }

  /** Whether the document is newer than the file. Otherwise the file may be: code can have rewritten it. */
  get isAhead(): boolean {
    return this.hasUnsavedEdits || this.isShared;
  }

  get text(): string {
    const text = this.context.model.toString();
    return withUnixLineEnds(text.startsWith(BOM) ? text.slice(1) : text);
  }

  /** The text, or of a notebook the JSON of its cells without their outputs. */
  get sources(): string {
    const { model } = this.context;
    if (!(model instanceof NotebookModel)) {
      return this.text;
    }
    const cells = [...model.cells].map(cell => ({
      id: cell.id,
      source: cell.sharedModel.getSource(),
      metadata: { tags: cell.sharedModel.getMetadata('tags') }
    }));
    return JSON.stringify({ cells });
  }

  /** Edits the document as one step that the user can undo, and saves it so that code sees the edit. */
  async replace(before: string, after: string): Promise<void> {
    const { model } = this.context;
    if (!(model instanceof DocumentModel)) {
      throw new Refusal(
        `${this.path} is open as a notebook. Change it with the cell tools.`
      );
    }
    await this.catchUp();
    if (this.text !== before) {
      throw staleFile(this.path, this.text);
    }
    const source = model.sharedModel.getSource();
    const lineEnd = /\r\n?|\n/.exec(source)?.[0] ?? '\n';
    const wanted =
      (source.startsWith(BOM) ? BOM : '') + after.replaceAll('\n', lineEnd);
    const { start, end, text } = differingSpan(source, wanted);
    model.sharedModel.updateSource(start, end, text);
    await this.context.save().catch((error: unknown) => {
      throw new Error(
        `${this.path} was changed in its editor, but could not be saved: ${messageOf(error)}`
      );
    });
  }

  /** Under real-time collaboration the server keeps the document and the file in step. */
  private get isShared(): boolean {
    return this.context.model.collaborative === true;
  }

  /** Reloads a document whose file has changed, and refuses one that could not be saved. */
  private async catchUp(): Promise<void> {
    const { context } = this;
    const file = await this.contents.get(context.path, { content: false });
    if (!file.writable || context.model.readOnly) {
      throw new Refusal(`${this.path} is read-only.`);
    }
    if (
      this.isShared ||
      file.last_modified === context.contentsModel?.last_modified
    ) {
      return;
    }
    if (this.hasUnsavedEdits) {
      throw new Refusal(
        `${this.path} has unsaved edits and has also changed on disk. Ask the user to save or reload it.`
      );
    }
    await context.revert();
  }
}
