import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { indentUnit } from '@codemirror/language';
import { getChunks, unifiedMergeView } from '@codemirror/merge';
import {
  Compartment,
  EditorState,
  Extension,
  Transaction
} from '@codemirror/state';
import { EditorView, keymap, ViewUpdate } from '@codemirror/view';
import { jupyterTheme } from '@jupyterlab/codemirror';

export interface DiffOptions {
  /** The text to compare with. Without it, the text is shown as it is. */
  original?: string;
  /** What a screen reader calls the text. */
  label: string;
  /** The captions of each hunk's buttons. Without them there are none. */
  verbs?: { accept: string; reject: string };
  /** The caption of a fold, in which `$` is its number of lines. */
  fold: string;
  onChange(text: string): void;
  /** The last hunk has been accepted or rejected. */
  onResolved(): void;
}

const READ_ONLY = [
  EditorView.editable.of(false),
  EditorState.readOnly.of(true)
];

const tint = (colour: string, percent: number): string =>
  `color-mix(in srgb, var(--jp-${colour}-color1) ${percent}%, transparent)`;

const theme = EditorView.theme({
  '&': { background: 'none' },
  '&.cm-focused': { outline: 'none' },
  '&.cm-merge-b .cm-changedLine': { background: tint('success', 14) },
  '&.cm-merge-b .cm-changedText': { background: tint('success', 22) },
  '.cm-deletedChunk': { background: tint('error', 12) },
  '.cm-deletedChunk .cm-deletedText': { background: tint('error', 22) },
  '.cm-deletedChunk del': { textDecoration: 'line-through' },
  '.cm-deletedChunk .cm-chunkButtons': { zIndex: 1, lineHeight: 1 },
  '.cm-deletedChunk .cm-chunkButtons button': {
    padding: '1px 6px',
    border: 'var(--jp-border-width) solid var(--jp-border-color1)',
    borderRadius: 'var(--jp-border-radius)',
    background: 'var(--jp-layout-color1)',
    color: 'var(--jp-ui-font-color1)',
    font: 'var(--jp-sidecell-tiny) var(--jp-ui-font-family)'
  },
  '.cm-collapsedLines::before, .cm-collapsedLines::after': { display: 'none' },
  '&.cm-editor .cm-collapsedLines': {
    padding: '0 6px',
    background: 'none',
    color: 'var(--jp-content-link-color)',
    font: 'var(--jp-sidecell-tiny) / 1.8 var(--jp-ui-font-family)'
  }
});

/** An editor of its own beside a cell's, so that what it holds never reaches the document. */
export class DiffView {
  private readonly view: EditorView;
  private readonly access = new Compartment();

  constructor(
    private readonly host: HTMLElement,
    text: string,
    language: Extension,
    private readonly options: DiffOptions
  ) {
    this.view = new EditorView({
      parent: host,
      doc: text,
      extensions: [
        ...[theme, jupyterTheme, language, EditorView.lineWrapping],
        ...[history(), indentUnit.of('    ')],
        keymap.of([...defaultKeymap, ...historyKeymap]),
        EditorState.phrases.of({ '$ unchanged lines': options.fold }),
        EditorView.updateListener.of(update => this.onUpdate(update)),
        EditorView.contentAttributes.of({ 'aria-label': options.label }),
        this.access.of(READ_ONLY),
        options.original === undefined ? [] : this.diffWith(options.original)
      ]
    });
    host.dataset.hunks = String(this.hunks);
    // CodeMirror calls even a read-only view a text box, which would pass for the cell's.
    Object.assign(this.view.contentDOM, {
      role: 'group',
      ariaMultiLine: null,
      ariaReadOnly: null
    });
  }

  /** Shows a text that came from elsewhere. */
  setText(text: string): void {
    const { doc } = this.view.state;
    if (text !== doc.toString()) {
      this.view.dispatch({
        changes: { from: 0, to: doc.length, insert: text },
        annotations: Transaction.remote.of(true)
      });
    }
  }

  /** Lets the user type, at the end of the first hunk or of the text. */
  amend(): void {
    const { view } = this;
    view.dispatch({
      effects: this.access.reconfigure([]),
      selection: {
        anchor: getChunks(view.state)?.chunks[0]?.endB ?? view.state.doc.length
      }
    });
    Object.assign(view.contentDOM, { role: 'textbox', ariaMultiLine: 'true' });
    view.focus();
  }

  dispose(): void {
    this.view.destroy();
  }

  private get hunks(): number {
    return getChunks(this.view.state)?.chunks.length ?? 0;
  }

  private diffWith(original: string): Extension {
    const { verbs } = this.options;
    return unifiedMergeView({
      original,
      gutter: false,
      collapseUnchanged: { margin: 2, minSize: 3 },
      mergeControls: verbs
        ? (type, action) => this.button(verbs[type], action)
        : false
    });
  }

  private button(
    caption: string,
    action: (event: MouseEvent) => void
  ): HTMLElement {
    const button = document.createElement('button');
    button.textContent = caption;
    button.addEventListener('click', event => {
      // A double click's second would land on the hunk that has moved up.
      if (event.detail < 2) {
        action(event);
        this.host.querySelector('button')?.focus({ preventScroll: true });
      }
    });
    return button;
  }

  private onUpdate({ docChanged, state, transactions }: ViewUpdate): void {
    if (
      docChanged &&
      !transactions.some(it => it.annotation(Transaction.remote))
    ) {
      this.options.onChange(state.doc.toString());
    }
    const decides = transactions.some(
      it => it.isUserEvent('accept') || it.isUserEvent('revert')
    );
    if (decides && this.hunks === 0) {
      this.options.onResolved();
    }
  }
}
