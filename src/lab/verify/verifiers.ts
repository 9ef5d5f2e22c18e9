import { IDocumentManager } from '@jupyterlab/docmanager';
import { NotebookPanel } from '@jupyterlab/notebook';
import { subjectOf } from '../../document/subject';
import { Verifier } from '../../verify/verifier';

type NotebookContext = NotebookPanel['context'];

const verifiers = new WeakMap<NotebookContext, Verifier>();

/** A document's verifier, which all of its views share. Closing the last one stops it. */
export function verifierOf(context: NotebookContext): Verifier {
  const verifier = verifiers.get(context) ?? create(context);
  verifiers.set(context, verifier);
  return verifier;
}

function create(context: NotebookContext): Verifier {
  const verifier = new Verifier(
    subjectOf(context, async image => (await import('./draw')).draw(image))
  );
  context.model.contentChanged.connect(() => verifier.noticeChange());
  context.disposed.connect(() => verifier.stop());
  return verifier;
}

/** The tab of a notebook, if it is open. */
export function panelAt(
  documents: IDocumentManager,
  path: string
): NotebookPanel | undefined {
  const widget = documents.findWidget(path, 'Notebook');
  return widget instanceof NotebookPanel ? widget : undefined;
}

export function verifierAt(
  documents: IDocumentManager,
  path: string
): Verifier | undefined {
  const panel = panelAt(documents, path);
  return panel && verifierOf(panel.context);
}
