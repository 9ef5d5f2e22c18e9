import { MainAreaWidget } from '@jupyterlab/apputils';
import { PathExt } from '@jupyterlab/coreutils';
import { Widget } from '@lumino/widgets';
import { Conversation } from '../../agent/conversation';
import { addTab, showDocument } from '../../lab/tabs';
import { logoIcon } from '../../ui/icons';
import { reporting } from '../../ui/project/dialogs';
import { ReviewWidget } from '../../ui/review/widget';
import { showCell } from '../../ui/show-cell';
import type { Services } from '../core/services';

const tabs = new WeakMap<Conversation, Widget>();

/** Opens the review of a notebook's current task, in a tab that closes with the notebook. */
export async function showReview(
  services: Services,
  path: string
): Promise<void> {
  const { agent, app, notebooks } = services;
  await notebooks.open(path);
  const conversation = await agent.conversationOf(path);
  let tab = tabs.get(conversation);
  if (!tab || tab.isDisposed) {
    tab = tabOf(conversation, services);
    tabs.set(conversation, tab);
    addTab(app.shell, tab);
  }
  app.shell.activateById(tab.id);
}

function tabOf(conversation: Conversation, services: Services): Widget {
  const { app, documents, languages, notebooks, trans } = services;
  const { workspace } = conversation.root;
  const content = new ReviewWidget({
    conversation,
    languages,
    trans,
    showCell: (path, id) =>
      showCell(notebooks, path ?? workspace.path, id, trans),
    showFile: path =>
      void reporting(trans.__('The file could not be opened'), () =>
        showDocument(app, path)
      )
  });
  const tab = new MainAreaWidget({ content });
  const entitle = (): void => {
    tab.title.label = trans.__('Review: %1', PathExt.basename(workspace.path));
  };
  entitle();
  tab.title.icon = logoIcon;
  const notebook = documents.findWidget(workspace.path, 'Notebook');
  notebook?.context.pathChanged.connect(entitle, tab);
  notebook?.context.model.contentChanged.connect(() => content.refresh(), tab);
  notebook?.disposed.connect(() => tab.dispose(), tab);
  documents.services.contents.fileChanged.connect(() => content.refresh(), tab);
  content.refresh();
  return tab;
}
