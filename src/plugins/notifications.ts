import { Notification } from '@jupyterlab/apputils';
import { PathExt } from '@jupyterlab/coreutils';
import { MessageLoop } from '@lumino/messaging';
import { Widget } from '@lumino/widgets';
import { Conversation } from '../agent/conversation';
import { Navigation } from '../ui/navigation';
import { watchNews } from '../ui/news';
import { firstLine } from '../workspace/plain-text';
import { Services } from './services';

const TEXT_LENGTH = 90;

/** How long the toast of an ended turn stays, in ms. It remains in the notification centre. */
const DURATION = 8000;

const TYPES = {
  waiting: 'info',
  done: 'success',
  stopped: 'warning',
  error: 'error'
} as const;

/** Raises a notification when a task that is out of sight waits for the user, or ends its turn. */
export function notifyWhenHidden(
  { agent, app, trans }: Services,
  frame: Widget,
  navigation: Navigation
): void {
  const raised = new Map<Conversation, string>();
  const inSight = (conversation: Conversation): boolean =>
    frame.isVisible &&
    navigation.view === 'chat' &&
    agent.shown === conversation;
  const show = async ({ root }: Conversation): Promise<void> => {
    await agent.showTask(root.id);
    navigation.showLatest();
    app.shell.activateById(frame.id);
  };
  const dismiss = (conversation: Conversation): void => {
    const id = raised.get(conversation);
    if (id) {
      raised.delete(conversation);
      Notification.dismiss(id);
    }
  };
  // A toast would cover the composer.
  const dismissSeen = (): boolean => {
    [...raised.keys()].filter(inSight).forEach(dismiss);
    return true;
  };
  agent.subscribe(dismissSeen);
  navigation.subscribe(dismissSeen);
  MessageLoop.installMessageHook(frame, dismissSeen);
  watchNews(agent, trans, (conversation, news) => {
    dismiss(conversation);
    if (!news || inSight(conversation)) {
      return;
    }
    const { workspace } = conversation.root;
    const message = trans.__(
      'Sidecell in %1: %2',
      PathExt.basename(workspace.path),
      firstLine(news.text, TEXT_LENGTH)
    );
    const callback = (): void => void show(conversation);
    const id = Notification.emit(message, TYPES[news.kind], {
      autoClose: ['waiting', 'error'].includes(news.kind) ? false : DURATION,
      actions: [{ label: trans.__('Show'), callback }]
    });
    raised.set(conversation, id);
  });
}
