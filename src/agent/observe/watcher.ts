import { Connection } from '../../model/connection';
import { Fact } from '../../task/entry';
import { TaskLog } from '../../task/log';
import { Seen } from '../../task/seen';
import { untilAborted, within } from '../../base/abort';
import { Refusal } from '../../base/errors';
import { Kernel } from '../../notebook/kernel';
import { readSystemInfo, SystemInfo } from '../../workspace/system-info';
import { listVariables, Variables } from '../../notebook/variables';
import { freshDataflow } from '../../staleness/bound';
import { Dataflow } from '../../staleness/dataflow';
import { Notebook, Workspace } from '../../workspace/workspace';
import { Host } from '../host';
import { closing, observationOf } from './changes';
import { KernelAnswer } from './kernel-answer';
import { NotebookState } from './overview';
import { staleLines } from './stale';

const KERNEL_START_MS = 20_000;

/** A kernel's variables, at the time when it had this `activity`. */
interface Listing {
  kernel: Kernel;
  activity: number;
  variables: Variables;
}

/** Keeps a task's model up to date with the notebook and its kernel. */
export class Watcher {
  private readonly listed = new KernelAnswer(listVariables);
  private readonly system = new KernelAnswer((kernel, signal) =>
    readSystemInfo(this.workspace, kernel, signal)
  );

  constructor(
    private readonly host: Host,
    private readonly workspace: Workspace,
    private readonly log: TaskLog
  ) {}

  /** What the log says of the system, so that the prompt holds still, until the kernel is another. */
  async systemInfo(signal: AbortSignal): Promise<SystemInfo> {
    const known = this.log.state.system;
    const kernel = (await this.notebook(signal))?.kernel;
    if (kernel?.status === 'starting') {
      await within(kernel.settled(signal), KERNEL_START_MS);
    }
    if (
      !kernel ||
      (known && (kernel.name === known.kernel || kernel.status === 'none'))
    ) {
      return known ?? { kernel: '', language: '' };
    }
    return this.system.of(kernel, signal);
  }

  /** Asks the kernel now what the next request needs, so that it need not wait. Nothing is logged. */
  async askAhead(signal: AbortSignal): Promise<void> {
    await this.systemInfo(signal);
    const notebook = await this.notebook(signal);
    if (notebook && !notebook.hasPrivateData()) {
      await this.variables(notebook, signal);
    }
  }

  /** Takes over a listing that came with another answer of the kernel, which saves asking it. */
  remember({ kernel, activity, variables }: Listing): void {
    this.listed.remember(kernel, activity, variables);
  }

  /** The kernel's process, if that is known without asking. */
  async processOf(kernel: Kernel): Promise<string | undefined> {
    const variables = await this.listed.known(kernel)?.catch(() => undefined);
    return variables?.process;
  }

  /** Logs what the model does not know yet. */
  async observe(
    connection: Pick<Connection, 'contextWindow'>,
    signal: AbortSignal
  ): Promise<void> {
    const observation = await this.look(connection, signal);
    if (observation) {
      this.log.add(observation);
    }
  }

  async look(
    { contextWindow }: Pick<Connection, 'contextWindow'>,
    signal: AbortSignal
  ): Promise<Extract<Fact, { type: 'observed' }> | undefined> {
    const notebook = await this.notebook(signal);
    const { seen } = this.log;
    const observation = notebook
      ? observationOf(
          await this.state(notebook, seen, signal),
          seen,
          contextWindow
        )
      : closing(seen);
    return (
      observation && {
        type: 'observed',
        ...observation,
        text: await untilAborted(this.host.redact(observation.text), signal)
      }
    );
  }

  private async notebook(signal: AbortSignal): Promise<Notebook | undefined> {
    try {
      return await untilAborted(this.workspace.notebook(), signal);
    } catch (error) {
      if (error instanceof Refusal) {
        return undefined;
      }
      throw error;
    }
  }

  private async state(
    notebook: Notebook,
    seen: Seen,
    signal: AbortSignal
  ): Promise<NotebookState> {
    const { kernel } = notebook;
    const variables = await this.variables(notebook, signal);
    const flow = await untilAborted(this.dataflow(notebook, signal), signal);
    const texts = await notebook.staleText();
    const cells = notebook.cells();
    const last = this.log.entries.findLast(
      ({ type }) => type === 'user' || type === 'reply'
    );
    // Where the user clicks matters for what they ask, and not while the agent works.
    const asking = last?.type !== 'reply' || !seen.kernel;
    return {
      path: notebook.path,
      cells,
      stale: staleLines(flow, texts, cells),
      activeCell: asking ? notebook.activeCellId : seen.activeCell,
      kernel: {
        name: kernel.name,
        state: variables ? 'idle' : kernel.status,
        process: variables?.process
      },
      freeMemory: this.log.state.system?.freeMemory,
      variables: variables?.summaries
    };
  }

  /** A cell's run has just told the state of the user's modules. Anything else may have edited one. */
  private dataflow(notebook: Notebook, signal: AbortSignal): Promise<Dataflow> {
    const last = this.log.entries.findLast(
      ({ type }) => type === 'user' || type === 'tool-started'
    );
    return last?.type === 'tool-started' && last.cell && last.code
      ? notebook.dataflow()
      : freshDataflow(notebook, signal);
  }

  private async variables(
    notebook: Notebook,
    signal: AbortSignal
  ): Promise<Variables | undefined> {
    const { kernel } = notebook;
    try {
      // What is private may have changed since an earlier answer, though no code has run.
      return await (notebook.hasPrivateData()
        ? listVariables(kernel, signal)
        : this.listed.of(kernel, signal));
    } catch {
      signal.throwIfAborted();
      return undefined;
    }
  }
}
