import { JupyterFrontEnd } from '@jupyterlab/application';
import { CodeEditor } from '@jupyterlab/codeeditor';
import { DocumentWidget } from '@jupyterlab/docregistry';
import type { EditorPlace } from '../composer/mentions/open-file';

/** Where the user is, if a file's editor is in front. It stays so while the sidebar has the focus. */
export function editorPlace({
  currentWidget: front
}: JupyterFrontEnd.IShell): EditorPlace | undefined {
  if (!(front instanceof DocumentWidget && front.isVisible)) {
    return undefined;
  }
  const { editor } = front.content as { editor?: CodeEditor.IEditor };
  if (!editor) {
    return undefined;
  }
  const { start, end } = editor.getSelection();
  const ends = [start, end].map(it => editor.getOffsetAt(it));
  const [from, to] = [Math.min(...ends), Math.max(...ends)];
  const lineAt = (offset: number): number =>
    (editor.getPositionAt(offset)?.line ?? 0) + 1;
  return {
    path: front.context.localPath,
    first: lineAt(from),
    // A selection of whole lines ends at the start of the next.
    last: lineAt(Math.max(from, to - 1)),
    selected: editor.model.sharedModel.source.slice(from, to).trim()
  };
}
