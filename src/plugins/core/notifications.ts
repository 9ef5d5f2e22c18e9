import { Notification } from '@jupyterlab/apputils';
import { PathExt } from '@jupyterlab/coreutils';
import { MessageLoop } from '@lumino/messaging';
import { Widget } from '@lumino/widgets';
import { Conversation } from '../../agent/conversation';
import { sketchesOfView } from '../../ui/inline/sketch';
import { Navigation } from '../../ui/navigation';
import { Alert, watchAlerts } from '../../ui/alerts';
import { firstLine, withoutMarks } from '../../base/plain-text';
import { Services } from './services';

const TEXT_LENGTH = 90;

/** How long the toast for a finished turn stays, in ms. It remains in the notification centre. */
const DURATION = 8000;

const TYPES = {
  waiting: 'info',
  done: 'success',
  stopped: 'warning',
  error: 'error'
} as const;

/** Raises a notification when a task that is out of sight waits for the user, or ends its turn. */
export function notifyWhenHidden(
  services: Services,
  frame: Widget,
  navigation: Navigation
): void {
  const { agent, app, trans } = services;
  const unseen = new Map<Conversation, Alert>();
  const raised = new Map<Conversation, string>();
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
  const update = (): boolean => {
    const chat = frame.isVisible && navigation.view === 'chat' && agent.shown;
    unseen.forEach((alert, conversation) => {
      if (conversation === chat) {
        // The chat is visible, and a toast would only cover the message box.
        unseen.delete(conversation);
        dismiss(conversation);
      } else if (asksInVisibleCell(conversation, services)) {
        dismiss(conversation);
      } else if (!raised.has(conversation)) {
        const callback = (): void => void show(conversation);
        raised.set(
          conversation,
          raise(conversation, alert, callback, services)
        );
      }
    });
    return true;
  };
  watchAlerts(agent, trans, (conversation, alert) => {
    dismiss(conversation);
    if (alert) {
      unseen.set(conversation, alert);
    } else {
      unseen.delete(conversation);
    }
  });
  agent.subscribe(update);
  navigation.subscribe(update);
  app.shell.currentChanged?.connect(update);
  MessageLoop.installMessageHook(frame, update);
}

/** Whether the open question can be answered in a notebook that is on screen. */
function asksInVisibleCell(
  { root }: Conversation,
  { documents }: Services
): boolean {
  const { question } = root.active.activity;
  return (
    question?.kind === 'approval' &&
    sketchesOfView(question.amendment.proposed).some(
      ({ notebook = root.workspace.path }) =>
        documents.findWidget(notebook, 'Notebook')?.isVisible
    )
  );
}

function raise(
  { root }: Conversation,
  { kind, text }: Alert,
  callback: () => void,
  { trans }: Services
): string {
  const message = trans.__(
    'Sidecell in %1: %2',
    PathExt.basename(root.workspace.path),
    withoutMarks(firstLine(text, TEXT_LENGTH))
  );
  return Notification.emit(message, TYPES[kind], {
    autoClose: ['waiting', 'error'].includes(kind) ? false : DURATION,
    actions: [{ label: trans.__('Show'), callback }]
  });
}
