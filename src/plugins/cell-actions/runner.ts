import { PathExt } from '@jupyterlab/coreutils';
import { NotebookPanel } from '@jupyterlab/notebook';
import { builtInActions } from '../../composer/cell-actions/actions';
import analyse from '../../composer/cell-actions/analyse.md';
import {
  actionMessage,
  attachmentsOf,
  selectionAttachment,
  Subject
} from '../../composer/cell-actions/message';
import { Conversation } from '../../agent/conversation';
import { ownMode } from '../../agent/turn-mode';
import { exists } from '../../server/notebook-files';
import { promptOf } from '../../modes/command';
import { substitute } from '../../prompt/template';
import { UserMessage } from '../../task/attachment';
import { Answer } from '../core/task-commands';
import { Offer } from './offers';
import { Frame } from '../core/frame';
import { layerOf } from '../inline-review/layers';
import { Services } from '../core/services';

/** Turns what the user has picked in a notebook into a message in that notebook's task. */
export class ActionRunner {
  constructor(
    private readonly services: Services,
    private readonly frame: Frame
  ) {}

  /** An action with a text box shows its progress at the cell. The others open the chat. */
  async builtIn(
    offer: Offer,
    panel: NotebookPanel,
    subject: Subject,
    typed?: string
  ): Promise<Answer> {
    const { frame, services } = this;
    const { notebooks, projects, trans } = services;
    const notebook = await notebooks.of(panel);
    const layer = layerOf(panel, services, frame);
    layer.attention.handOver();
    const conversation = await this.conversationFor(
      notebook.path,
      !offer.prompt
    );
    const action = builtInActions(trans)[offer.action];
    const turn = projects.load(notebook).then(async ({ modes }) => {
      const slug = ownMode(conversation.root.active.log);
      const mode = modes.find(it => it.slug === slug);
      return send(
        conversation,
        await actionMessage(action, { subject, typed, notebook, mode }, trans)
      );
    });
    const cellId = subject.cellIds.at(-1);
    return cellId && offer.prompt
      ? layer.during(
          { cellId, conversation, below: offer.prompt === 'below' },
          turn
        )
      : turn;
  }

  /** One of the user's own actions, from `.jupyter/commands/`. */
  async own(
    name: string,
    panel: NotebookPanel,
    subject: Subject
  ): Promise<Answer> {
    const { notebooks, projects, trans } = this.services;
    const notebook = await notebooks.of(panel);
    layerOf(panel, this.services, this.frame).attention.handOver();
    const conversation = await this.conversationFor(notebook.path, true);
    const { commands } = await projects.load(notebook);
    const command = commands.find(it => it.name === name);
    if (!command) {
      throw new Error(trans.__('There is no command "%1".', name));
    }
    return send(conversation, {
      text: promptOf(command, ''),
      attachments: await attachmentsOf(subject, notebook, trans),
      mode: { slug: command.mode ?? ownMode(conversation.root.active.log) }
    });
  }

  async addToChat(
    { context: { path } }: NotebookPanel,
    { cellIds, selection }: Subject
  ): Promise<undefined> {
    const { app, drafts, trans } = this.services;
    await this.conversationFor(path, true);
    await drafts.attachCells(path, cellIds);
    if (selection) {
      drafts.of(path).attach(selectionAttachment(selection, trans));
    }
    app.shell.activateById(this.frame.id);
  }

  /** Starts a notebook beside a data file, and a task that explores the file. */
  async analyse(file: string): Promise<Answer> {
    const { agent, app, notebooks, trans } = this.services;
    this.requireCompanion();
    const path = await this.freePath(file);
    await notebooks.bind(path).createNotebook(path);
    await app.commands.execute('docmanager:open', {
      path,
      factory: 'Notebook'
    });
    const conversation = agent.newTask(path);
    conversation.root.setMode('analysis');
    this.frame.showWithoutFocus(app.shell);
    const name = PathExt.basename(file);
    const text = substitute(
      analyse.trim(),
      new Map([['file', JSON.stringify(name)]])
    );
    return send(conversation, {
      text: trans.__('Analyse %1.', name),
      attachments: [{ kind: 'file', label: name, text }]
    });
  }

  private async freePath(file: string): Promise<string> {
    const { contents } = this.services.app.serviceManager;
    const stem = file.replace(/(\.\w+)(\.(gz|bz2|xz|zst))?$/i, '');
    for (let count = 1; ; count++) {
      const path = `${stem}${count > 1 ? `-${count}` : ''}.ipynb`;
      if (!(await exists(contents, path))) {
        return path;
      }
    }
  }

  /**
   * If there is no model yet, the panel opens regardless of `show`, to explain how to
   * connect one.
   */
  private async conversationFor(
    path: string,
    show: boolean
  ): Promise<Conversation> {
    const { agent, app, profiles } = this.services;
    if (show || profiles.all.length === 0) {
      this.frame.showWithoutFocus(app.shell);
    }
    this.requireCompanion();
    return agent.showNotebook(path);
  }

  private requireCompanion(): void {
    const { profiles, trans } = this.services;
    if (profiles.state === 'no-companion') {
      throw new Error(trans.__("Sidecell's server extension is not loaded."));
    }
  }
}

async function send(
  conversation: Conversation,
  message: UserMessage
): Promise<Answer> {
  const { status, text } = await conversation.send(message);
  return { taskId: conversation.root.id, status, text };
}
