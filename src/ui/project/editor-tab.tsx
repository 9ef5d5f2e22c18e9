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
import { CompanionError } from '../../server/companion';
import { Translation } from '../../base/translation';
import { askOnConflict, askToDelete, askToSave, reporting } from './dialogs';
import { EditableSource } from './drafts';
import { EditorStatus } from './editor-status';

const CONFLICT = 409;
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
    private readonly draft: EditableSource,
    private saved: string,
    { factoryService, mimeTypeService }: IEditorServices,
    private readonly trans: Translation
  ) {
    super({ content: new Panel() });
    const mimeType = mimeTypeService.getMimeTypeByFilePath(draft.fileName);
    const model = new CodeEditor.Model({ mimeType });
    model.sharedModel.setSource(saved);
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
    this.title.label = draft.title;
    this.title.caption = draft.caption;
    this.title.icon = textEditorIcon;
    this.addButtons();
    model.sharedModel.changed.connect(() => {
      this.markDirty();
      void this.checks.invoke();
    });
    window.addEventListener('beforeunload', this.onUnload);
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

  override dispose(): void {
    if (!this.isDisposed) {
      window.removeEventListener('beforeunload', this.onUnload);
      window.removeEventListener('keydown', this.onKey, true);
      this.checks.dispose();
      super.dispose();
      this.editor.model.dispose();
    }
  }

  protected override onActivateRequest(): void {
    this.editor.focus();
  }

  protected override onCloseRequest(): void {
    void this.closeWithConsent();
  }

  private get dirty(): boolean {
    return this.text !== this.saved;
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
    const caption = draft.readOnly
      ? trans.__('%1 (read-only)', draft.caption)
      : draft.caption;
    const status = ReactWidget.create(
      <UseSignal signal={this.settled}>
        {() => (
          <EditorStatus
            caption={caption}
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
        await draft.save(text);
        this.saved = text;
      } catch (error) {
        if (!(error instanceof CompanionError && error.status === CONFLICT)) {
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
      this.text = this.saved;
    } else if (choice === 'overwrite') {
      await this.save();
    }
  }

  private async delete(): Promise<void> {
    const { draft, trans } = this;
    if (await askToDelete(draft.title, trans)) {
      await reporting(trans.__('Could not delete %1', draft.title), () =>
        draft.delete().then(() => this.dispose())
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
