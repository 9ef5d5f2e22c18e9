import { TaskLog } from '../task/log';
import { markdownOf } from '../task/markdown';
import { TaskSummary, taskSummary, totalUsage } from '../task/summary';
import { messageOf } from '../base/errors';
import { Observable } from '../base/observable';
import { afterRename, Rename } from '../workspace/rename';
import { Conversation } from './conversation';
import { rememberCurrent, rememberedTask } from './current-task';
import { drivenBy } from './driving/task-lease';
import { Host } from './host';
import { damageIn } from './losses';
import { isOrphan } from './orphan';
import { Task } from './task';

/** All tasks: the current one of each notebook, the one on show, and those in the store. */
export class Agent extends Observable {
  /** The conversation that the panel shows. */
  shown: Conversation | undefined;
  private followed: string | undefined;
  private readonly loaded = new Map<string, Promise<Conversation>>();
  private readonly open = new Set<Conversation>();
  private readonly current = new Map<string, Promise<Conversation>>();

  constructor(private readonly host: Host) {
    super();
  }

  /** The conversations that this page holds. The agent notifies when any of them changes. */
  get conversations(): Conversation[] {
    return [...this.open];
  }

  /** A notebook's current conversation: the one that this tab had, its latest in the store, or else a new one. */
  conversationOf(notebook: string): Promise<Conversation> {
    const known = (this.current.get(notebook) ?? this.latest(notebook)).then(
      async last =>
        !last.running && (await isOrphan(last.root))
          ? this.fresh(notebook)
          : last
    );
    this.current.set(notebook, known);
    known.catch(() => this.current.delete(notebook));
    return known;
  }

  async showNotebook(notebook: string): Promise<Conversation> {
    return this.show(await this.conversationOf(notebook));
  }

  /** Shows the conversation of the notebook in front, unless one with messages is on show for another. */
  async follow(notebook: string): Promise<void> {
    this.followed = notebook;
    const bound = (): boolean =>
      this.shown?.root.log.state.notebook !== notebook &&
      Boolean(this.shown?.root.log.begun || this.shown?.running);
    const conversation = bound()
      ? undefined
      : await this.conversationOf(notebook);
    if (conversation && this.followed === notebook && !bound()) {
      this.show(conversation);
    }
  }

  /** Shows a stored task, and makes it the current one of its notebook, unless the user lets another run on. */
  async showTask(id: string): Promise<Conversation | undefined> {
    const contested = this.conversations.some(({ working }) => working);
    if (
      contested &&
      !(await this.mayReplace((await this.logOf(id)).state.notebook, id))
    ) {
      return undefined;
    }
    return this.makeCurrent(await this.load(id));
  }

  /** Makes a task that another page or process is driving the current one of its notebook. */
  async followTask(id: string): Promise<Conversation> {
    const conversation = await this.load(id);
    const { notebook } = conversation.root.log.state;
    this.current.set(notebook, Promise.resolve(conversation));
    rememberCurrent(this.host, conversation.root.log);
    return this.shown?.root.log.state.notebook === notebook
      ? this.show(conversation)
      : conversation;
  }

  /** Whether a task may become a notebook's current one. The user is asked if that would interrupt code. */
  async mayReplace(notebook: string, id?: string): Promise<boolean> {
    const rival = this.conversations.find(
      ({ root, working }) =>
        working && root.id !== id && root.log.state.notebook === notebook
    );
    return (
      !rival || (this.host.confirmStop?.(rival.root.log.state.title) ?? true)
    );
  }

  newTask(notebook: string): Conversation {
    return this.makeCurrent(this.fresh(notebook));
  }

  /** The top-level tasks, latest first, each with the usage of its subtasks. */
  async history(near?: string): Promise<TaskSummary[]> {
    const all = await this.summaries(near);
    const children = new Map<string | undefined, TaskSummary[]>();
    all.forEach(task =>
      children.set(task.parent, [...(children.get(task.parent) ?? []), task])
    );
    const tree = (task: TaskSummary): TaskSummary[] => [
      task,
      ...(children.get(task.id) ?? []).flatMap(tree)
    ];
    return all
      .filter(task => !task.parent)
      .map(task => ({
        ...task,
        usage: totalUsage(tree(task).map(part => part.usage)),
        updated: Math.max(...tree(task).map(part => part.updated))
      }))
      .sort((a, b) => b.updated - a.updated);
  }

  async rename(id: string, title: string): Promise<void> {
    const log = await this.logOf(id);
    await this.refuseIfDriven(log);
    log.add({ type: 'titled', title });
    await log.saved();
  }

  /** A task and its subtasks as one Markdown document. */
  async exportMarkdown(id: string): Promise<string> {
    const root =
      (await this.loaded.get(id))?.root ?? (await Task.load(this.host, id));
    return root.tree
      .map(task => markdownOf(task.log, this.host.trans))
      .join('\n');
  }

  /** Deletes a task with its subtasks. */
  async remove(id: string): Promise<void> {
    const held = this.conversations.find(({ root }) => root.id === id);
    await held?.stop();
    // A log that cannot be read can still be deleted.
    const log = await this.logOf(id).catch(() => undefined);
    await (log && this.refuseIfDriven(log));
    const all = await this.summaries();
    const tree = (parent: string): string[] => [
      ...all
        .filter(task => task.parent === parent)
        .flatMap(task => tree(task.id)),
      parent
    ];
    for (const part of tree(id)) {
      await this.host.store.remove(part);
    }
    if (held) {
      const { notebook } = held.root.log.state;
      this.open.delete(held);
      this.loaded.delete(id);
      if ((await this.current.get(notebook)) === held) {
        this.current.delete(notebook);
      }
      if (this.shown === held) {
        this.newTask(notebook);
      }
    }
  }

  /** Lets tasks follow a notebook, or a folder of notebooks, to a new path. */
  async followRename(rename: Rename): Promise<void> {
    const follow = async (log: TaskLog): Promise<void> => {
      const notebook = afterRename(log.state.notebook, rename);
      if (notebook !== log.state.notebook) {
        log.add({ type: 'moved', notebook });
        await log.saved();
      }
    };
    for (const [path, conversation] of [...this.current]) {
      this.current.delete(path);
      this.current.set(afterRename(path, rename), conversation);
    }
    await Promise.all(
      this.conversations.flatMap(({ root }) =>
        root.tree.map(task => follow(task.log))
      )
    );
    for (const { id, notebook } of await this.history()) {
      if (afterRename(notebook, rename) !== notebook && !this.loaded.has(id)) {
        await follow(await this.logOf(id));
      }
    }
  }

  /** A write from here would end the driver's turn. */
  private async refuseIfDriven({ id, state }: TaskLog): Promise<void> {
    const { leases, trans } = this.host;
    const driver = await leases.driverNow(state.notebook);
    if (driver?.task === id) {
      throw new Error(drivenBy(driver, trans));
    }
  }

  private show(conversation: Conversation): Conversation {
    this.followed = undefined;
    this.shown = conversation;
    this.notify();
    return conversation;
  }

  /** One task at a time works in a notebook. */
  private makeCurrent(conversation: Conversation): Conversation {
    const { notebook } = conversation.root.log.state;
    this.conversations
      .filter(
        other =>
          other !== conversation && other.root.log.state.notebook === notebook
      )
      .forEach(other => void other.stop());
    this.current.set(notebook, Promise.resolve(conversation));
    rememberCurrent(this.host, conversation.root.log);
    return this.show(conversation);
  }

  private async latest(notebook: string): Promise<Conversation> {
    const remembered = rememberedTask(this.host, notebook);
    const latest = (await this.history(notebook)).find(
      task =>
        task.notebook === notebook && task.id === (remembered?.id ?? task.id)
    );
    if (!latest) {
      const { id, choices } = remembered ?? {};
      const task = Task.create(this.host, notebook, choices && id);
      choices?.forEach(choice => task.log.add(choice));
      return this.hold(task);
    }
    return this.load(latest.id).catch((error: unknown) =>
      Object.assign(this.fresh(notebook), {
        fault: this.host.trans.__(
          "This notebook's last task could not be opened. %1",
          messageOf(error)
        )
      })
    );
  }

  private fresh(notebook: string): Conversation {
    return this.hold(Task.create(this.host, notebook));
  }

  private load(id: string): Promise<Conversation> {
    const loading =
      this.loaded.get(id) ??
      Task.load(this.host, id).then(async task => {
        const conversation = this.hold(task);
        // A notebook that cannot be opened is reported when a turn needs it.
        await this.host.open(task.workspace.path).catch(() => undefined);
        conversation.fault = damageIn(task, this.host.trans);
        await conversation.recover();
        if (!this.host.leases.driver(task.workspace.path)) {
          await conversation.lost.find();
        }
        return conversation;
      });
    this.loaded.set(id, loading);
    loading.catch(() => this.loaded.delete(id));
    return loading;
  }

  private hold(task: Task): Conversation {
    const conversation = new Conversation(task, this.host);
    conversation.subscribe(() => this.notify());
    task.log.subscribe(() => void this.rememberIfCurrent(conversation));
    conversation.inbox.subscribe(
      () => void this.rememberIfCurrent(conversation)
    );
    this.open.add(conversation);
    this.loaded.set(task.id, Promise.resolve(conversation));
    return conversation;
  }

  private async rememberIfCurrent(conversation: Conversation): Promise<void> {
    const { log } = conversation.root;
    const current = this.current.get(log.state.notebook);
    if ((await current?.catch(() => undefined)) === conversation) {
      rememberCurrent(this.host, log);
    }
  }

  private async logOf(id: string): Promise<TaskLog> {
    const held = await this.loaded.get(id);
    if (held) {
      return held.root.log;
    }
    const log = new TaskLog(id, this.host.store, this.host.trans);
    await log.load();
    return log;
  }

  /** A log from a newer version is left out, and untouched. */
  private async summaries(near?: string): Promise<TaskSummary[]> {
    const listed = await this.host.store.list(near);
    const summaries = await Promise.all(
      listed.map(async ({ id, summary }) => {
        const rebuilt = (): Promise<TaskSummary | undefined> =>
          this.logOf(id).then(
            log => (log.begun ? log.summary : undefined),
            () => undefined
          );
        return taskSummary.safeParse(summary).data ?? rebuilt();
      })
    );
    return summaries.filter(summary => summary !== undefined);
  }
}
