import { untilAborted } from '../base/abort';
import { withOverrides } from '../base/overrides';
import { Cell } from '../notebook/cell';
import { Kernel, Run, UNDO_HELPER } from '../notebook/kernel';
import { Output } from '../notebook/output';
import { NameCache, Parser } from '../staleness/names';
import { Runs } from '../staleness/runs';
import { conceal, withheld } from './conceal';
import {
  listingIn,
  rememberKernelSecrets,
  setPrivateLines
} from './known-secrets';
import { PrivateCode } from './private-code';
import { Privacy, PrivateData } from './private-data';

/** A notebook as the user has it. */
interface Unshielded {
  kernel: Kernel;
  runs: Runs;
  parse: Parser;
  /** Whoever makes the shield tells this of each cell's tag and of each run. */
  data: PrivateData;
  kernelId(): string | undefined;
  cells(): Cell[];
}

interface State {
  privacy: Privacy;
  code: PrivateCode;
}

/**
 * The way by which a notebook's cells, outputs and variables reach the rest of Sidecell. What is
 * private stops here, so no tool has to think of it.
 */
export class Shield {
  readonly kernel: Kernel;
  readonly data: PrivateData;
  private readonly names: NameCache;
  private parserFailed = false;

  constructor(private readonly own: Unshielded) {
    const { parse, data, kernel } = own;
    this.data = data;
    this.names = new NameCache(parse);
    this.kernel = withOverrides(kernel, {
      call: (helper, args, signal) => this.call(helper, args, signal),
      runScratch: source => {
        this.data.noteRun(source);
        return this.shielded(kernel.runScratch(source), { source });
      }
    });
  }

  dispose(): void {
    setPrivateLines(this, []);
  }

  /**
   * Has new code parsed, and stores what must outlast the page. Until then, new code is judged by
   * its words, which hides more. It costs nothing in a notebook without private cells.
   */
  async refresh(): Promise<void> {
    const cells = this.own.cells();
    if (this.data.update(cells, this.own.kernelId())) {
      const isPython = this.own.kernel.language === 'python';
      const parsed = await (isPython ? this.names : undefined)
        ?.of(this.data.sources(cells))
        .catch(() => null);
      this.parserFailed = parsed === null;
      if (parsed) {
        this.data.history.setParsed(parsed);
      }
      this.data.save(this.own.cells());
    } else {
      this.data.clear();
    }
  }

  cells(): Cell[] {
    const cells = this.own.cells();
    const state = this.state(cells);
    return state ? conceal(cells, state.privacy, state.code) : cells;
  }

  hasPrivateData(): boolean {
    return this.data.update(this.own.cells(), this.own.kernelId());
  }

  /** The outputs that a cell's code gave elsewhere. There are none if they are private. */
  outputs(cellId: string, outputs: Output[]): Output[] {
    const state = this.state(this.own.cells());
    return state?.privacy.hidesOutputsOf(cellId)
      ? []
      : (state?.code.removeFrom(outputs) ?? outputs);
  }

  run(cellId: string, run: Run): Run {
    return this.shielded(run, { cellId });
  }

  /** For a run that another page or process has sent. */
  joined(run: Run, source: string, cellId?: string): Run {
    this.data.noteRun(source, cellId);
    return this.shielded(run, cellId ? { cellId } : { source });
  }

  /** Undefined where nothing is private. */
  private state(cells: readonly Cell[]): State | undefined {
    const privacy = this.data.update(cells, this.own.kernelId())
      ? this.data.privacy(cells)
      : undefined;
    const code = privacy && new PrivateCode(cells, privacy.privateSources);
    // A file, a search or a command can hold a copy of the code that has lost its tag.
    setPrivateLines(this, code?.tellingLines ?? []);
    return privacy && code && { privacy, code };
  }

  private shielded(run: Run, of: { cellId: string } | { source: string }): Run {
    let cells = this.own.cells();
    const outputs = (): Output[] => {
      try {
        cells = this.own.cells();
      } catch {
        // The notebook has been closed, so its cells as they last were decide.
      }
      return shownOf(run.outputs(), of, cells, this.state(cells));
    };
    const done = run.done.then(async outcome => {
      await this.refresh().catch(() => undefined);
      return outcome;
    });
    return withOverrides(run, { outputs, done });
  }

  private async call(
    helper: string,
    args: Record<string, unknown>,
    signal: AbortSignal
  ): Promise<unknown> {
    const send = async (): Promise<unknown> => {
      const answer = await this.own.kernel.call(helper, args, signal);
      this.learnFrom(helper, answer);
      return answer;
    };
    await untilAborted(this.refresh(), signal);
    const cells = this.own.cells();
    if (!this.state(cells)) {
      return send();
    }
    // An answer can tell which variables are connections, so the rule asks after it has come.
    let privacy: Privacy | undefined;
    const isHidden = (name: string): boolean =>
      this.parserFailed ||
      (privacy ??= this.data.privacy(cells)).hidesVariable(name);
    const { callShielded } = await import('./helper-rules');
    return callShielded(helper, { args, cells: this.cells(), isHidden, send });
  }

  private learnFrom(helper: string, answer: unknown): void {
    const listing = listingIn(answer);
    if (listing) {
      rememberKernelSecrets(listing.secrets);
      this.data.summaries = new Map(Object.entries(listing.summaries));
    }
    if (helper === UNDO_HELPER) {
      this.own.runs.undone();
    }
  }
}

function shownOf(
  outputs: Output[],
  of: { cellId: string } | { source: string },
  cells: readonly Cell[],
  state: State | undefined
): Output[] {
  if (!state) {
    return outputs;
  }
  const { privacy, code } = state;
  if ('source' in of) {
    return privacy.hidesResultOf(of.source)
      ? withheld(outputs, 'derived', code)
      : code.removeFrom(outputs);
  }
  const cell = cells.find(({ id }) => id === of.cellId);
  // Nothing tells any more what a deleted cell has read.
  return !cell || privacy.hidesOutputsOf(cell.id)
    ? withheld(outputs, cell && !cell.private ? 'derived' : 'private', code)
    : code.removeFrom(outputs);
}
