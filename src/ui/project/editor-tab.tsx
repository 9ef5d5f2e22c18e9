import { EditorView } from '@codemirror/view';
import { MainAreaWidget } from '@jupyterlab/apputils';
import {
  CodeEditor,
  CodeEditorWrapper,
  IEditorServices
} from '@jupyterlab/codeeditor';
import {
  deleteIcon,
  ReactWidget,
  saveIcon,
  textEditorIcon,
  ToolbarButton,
  UseSignal
} from '@jupyterlab/ui-components';
import { Debouncer } from '@lumino/polling';
import { Signal } from '@lumino/signaling';
import { Panel } from '@lumino/widgets';
import React from 'react';
import { Opened } from '../../server/project-files';
import { Translation } from '../../base/translation';
import { askOnConflict, askToDelete, askToSave, reporting } from './dialogs';
import { Conflict, EditableSource } from './drafts';
import { EditorStatus } from './editor-status';

const CHECK_DELAY_MS = 300;
/** How many lines below the target are also revealed, so that a whole mode is visible. */
const LINES_BELOW = 20;

/** A main-area tab for one project file. JupyterLab's own editor cannot open hidden files. */
export class EditorTab extends MainAreaWidget<Panel> {
  private readonly editor: CodeEditor.IEditor;
  private readonly settled = new Signal<this, void>(this);
  private readonly checks = new Debouncer(
    () => this.settled.emit(),
    CHECK_DELAY_MS
  );

  constructor(
    readonly draft: EditableSource,
    private saved: Opened,
    { factoryService, mimeTypeService }: IEditorServices,
    private readonly trans: Translation
  ) {
    super({ content: new Panel() });
    const mimeType = mimeTypeService.getMimeTypeByFilePath(draft.fileName);
    const model = new CodeEditor.Model({ mimeType });
    model.sharedModel.setSource(saved.text);
    model.sharedModel.clearUndoHistory();
    const { readOnly } = draft;
    const wrapper = new CodeEditorWrapper({
      model,
      factory: options => factoryService.newDocumentEditor(options),
      editorOptions: {
        extensions: [
          EditorView.contentAttributes.of({ 'aria-label': draft.title })
        ],
        config: { lineNumbers: true, lineWrap: true, indentUnit: '2', readOnly }
      }
    });
    this.editor = wrapper.editor;
    // Capture the keys first, or JupyterLab would send save, undo and redo to another document.
    window.addEventListener('keydown', this.onKey, true);
    this.content.addClass('jp-sidecell-project-editor');
    this.content.addWidget(wrapper);
    this.content.addWidget(this.createStatus());
    this.showName();
    this.title.icon = textEditorIcon;
    this.addButtons();
    model.sharedModel.changed.connect(() => {
      this.markDirty();
      void this.checks.invoke();
    });
    window.addEventListener('beforeunload', this.onUnload);
    window.addEventListener('focus', this.refresh);
  }

  get text(): string {
    return this.editor.model.sharedModel.getSource();
  }

  set text(text: string) {
    if (text !== this.text) {
      this.editor.model.sharedModel.setSource(text);
    }
  }

  goTo(line: number): void {
    const { editor } = this;
    const startOf = (number: number): CodeEditor.IPosition => ({
      line: Math.min(number, editor.lineCount) - 1,
      column: 0
    });
    editor.setCursorPosition(startOf(line));
    editor.focus();
    editor.revealSelection({
      start: startOf(line + LINES_BELOW),
      end: startOf(line)
    });
  }

  /** Shows what is stored now, unless the text here has been edited or the file is gone. */
  adopt(stored: Opened): void {
    const changed =
      stored.revision !== null && stored.revision !== this.saved.revision;
    if (changed && !this.isDisposed && !this.dirty) {
      this.saved = stored;
      this.text = stored.text;
    }
  }

  /** Follows a rename, and a change from elsewhere. */
  readonly refresh = (): void => {
    const { saved } = this;
    this.showName();
    this.settled.emit();
    this.draft.load().then(
      stored => this.saved === saved && this.adopt(stored),
      // Saving reports a file that cannot be reached.
      () => undefined
    );
  };

  override dispose(): void {
    if (!this.isDisposed) {
      window.removeEventListener('beforeunload', this.onUnload);
      window.removeEventListener('focus', this.refresh);
      window.removeEventListener('keydown', this.onKey, true);
      this.checks.dispose();
      super.dispose();
      this.editor.model.dispose();
    }
  }

  protected override onActivateRequest(): void {
    this.editor.focus();
    this.refresh();
  }

  protected override onCloseRequest(): void {
    void this.closeWithConsent();
  }

  private get dirty(): boolean {
    return this.text !== this.saved.text;
  }

  private showName(): void {
    this.title.label = this.draft.title;
    this.title.caption = this.draft.caption;
  }

  private markDirty(): void {
    this.title.className = this.dirty ? 'jp-mod-dirty' : '';
  }

  private readonly onUnload = (event: BeforeUnloadEvent): void => {
    if (this.dirty) {
      event.preventDefault();
    }
  };

  private readonly onKey = (event: KeyboardEvent): void => {
    if (!this.editor.hasFocus()) {
      return;
    }
    const actions: Record<string, (() => unknown) | undefined> = {
      s: () => this.save(),
      z: () => (event.shiftKey ? this.editor.redo() : this.editor.undo())
    };
    const action = actions[event.key.toLowerCase()];
    if (action && (event.ctrlKey || event.metaKey) && !event.altKey) {
      event.preventDefault();
      event.stopPropagation();
      action();
    }
  };

  private createStatus(): ReactWidget {
    const { draft, trans } = this;
    const status = ReactWidget.create(
      <UseSignal signal={this.settled}>
        {() => (
          <EditorStatus
            caption={
              draft.readOnly
                ? trans.__('%1 (read-only)', draft.caption)
                : draft.caption
            }
            faults={draft.check(this.text)}
            trans={trans}
            onGoTo={line => this.goTo(line)}
          />
        )}
      </UseSignal>
    );
    status.addClass('jp-sidecell-project-status');
    return status;
  }

  private addButtons(): void {
    const { trans } = this;
    const enabled = !this.draft.readOnly;
    const buttons = [
      {
        icon: saveIcon,
        label: trans.__('Save'),
        onClick: () => void this.save()
      },
      {
        icon: deleteIcon,
        label: trans.__('Delete'),
        onClick: () => void this.delete()
      }
    ];
    for (const button of buttons) {
      this.toolbar.addItem(
        button.icon.name,
        new ToolbarButton({ ...button, tooltip: button.label, enabled })
      );
    }
  }

  private save(): Promise<void> {
    const { draft, text, trans } = this;
    return reporting(trans.__('Could not save %1', draft.title), async () => {
      try {
        const revision = await draft.save({ ...this.saved, text });
        this.saved = { text, revision };
      } catch (error) {
        if (!(error instanceof Conflict)) {
          throw error;
        }
        await this.resolveConflict(error.message);
      }
      this.markDirty();
    });
  }

  private async resolveConflict(message: string): Promise<void> {
    const choice = await askOnConflict(message, this.trans);
    if (choice) {
      this.saved = await this.draft.load();
    }
    if (choice === 'revert') {
      this.text = this.saved.text;
    } else if (choice === 'overwrite') {
      await this.save();
    }
  }

  private async delete(): Promise<void> {
    const { draft, trans } = this;
    if (await askToDelete(draft.title, trans)) {
      await reporting(trans.__('Could not delete %1', draft.title), () =>
        draft.delete(this.saved.revision).then(() => this.dispose())
      );
    }
  }

  private async closeWithConsent(): Promise<void> {
    const choice =
      this.dirty && (await askToSave(this.draft.title, this.trans));
    if (choice === 'save') {
      await this.save();
    }
    if (!this.dirty || choice === 'discard') {
      this.dispose();
    }
  }
}
