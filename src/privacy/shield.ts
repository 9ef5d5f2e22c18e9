import { untilAborted } from '../base/abort';
import { Cell } from '../notebook/cell';
import type { Dataflow } from '../staleness/dataflow';
import { NameCache, Parser } from '../staleness/names';
import { Runs } from '../staleness/runs';
import { Kernel, Run, UNDO_HELPER } from '../notebook/kernel';
import { Output } from '../notebook/output';
import { conceal, PrivateCode } from './conceal';
import { rememberKernelSecrets } from './known-secrets';
import { PrivateNames } from './private-names';

/** A notebook as the user has it. */
interface Unshielded {
  kernel: Kernel;
  runs: Runs;
  parse: Parser;
  cells(): Cell[];
}

/**
 * The way by which a notebook's cells, outputs and variables reach the rest of Sidecell. What is
 * private stops here, so no tool has to think of it.
 */
export class Shield {
  readonly kernel: Kernel;
  private readonly privateNames: PrivateNames;
  private readonly caches: { all: NameCache; private: NameCache };

  constructor(private readonly own: Unshielded) {
    const { parse, runs } = own;
    this.privateNames = new PrivateNames(runs);
    this.caches = { all: new NameCache(parse), private: new NameCache(parse) };
    this.kernel = withOverrides(own.kernel, {
      call: (helper, args, signal) => this.call(helper, args, signal),
      runScratch: code => this.run(undefined, own.kernel.runScratch(code))
    });
  }

  /** Takes note of a cell's tag, so that its variables stay hidden should it be deleted. */
  note(cell: Pick<Cell, 'id' | 'private'>): void {
    this.privateNames.note([cell]);
  }

  cells(): Cell[] {
    return conceal(this.own.cells());
  }

  /** The outputs of a cell's code, or of code without a cell, as the model may know them. */
  outputs(cellId: string | undefined, outputs: Output[]): Output[] {
    const cells = this.own.cells();
    this.privateNames.note(cells);
    return cellId !== undefined && this.privateNames.includesCell(cellId)
      ? []
      : new PrivateCode(cells).removeFrom(outputs);
  }

  run(cellId: string | undefined, run: Run): Run {
    // The notebook may be closed by the time that the outputs are read.
    const cells = this.own.cells();
    this.privateNames.note(cells);
    const outputs = (): Output[] => {
      try {
        return this.outputs(cellId, run.outputs());
      } catch {
        return cells.some(cell => cell.private) ? [] : run.outputs();
      }
    };
    return withOverrides(run, { outputs });
  }

  /** Where the cells cannot be parsed, only edits show. */
  async dataflow(): Promise<Dataflow> {
    return this.analyse(this.cache('all')).catch(() => this.analyse(undefined));
  }

  private async analyse(cache: NameCache | undefined): Promise<Dataflow> {
    const { analyse } = await import('../staleness/dataflow');
    return analyse(this.own.cells(), this.own.runs, cache);
  }

  private cache(of: 'all' | 'private'): NameCache | undefined {
    return this.own.kernel.language === 'python' ? this.caches[of] : undefined;
  }

  private async call(
    helper: string,
    args: Record<string, unknown>,
    signal: AbortSignal
  ): Promise<unknown> {
    const send = async (): Promise<unknown> => {
      const answer = await this.own.kernel.call(helper, args, signal);
      rememberKernelSecrets(answer);
      if (helper === UNDO_HELPER) {
        this.own.runs.undone();
      }
      return answer;
    };
    const cells = this.own.cells();
    const finding = this.privateNames.find(
      cells,
      this.cache('private'),
      async () => (await this.analyse(this.cache('all'))).graph
    );
    const isHidden = await untilAborted(finding, signal);
    if (!isHidden) {
      return send();
    }
    const { callShielded } = await import('./helper-rules');
    return callShielded(helper, { args, cells, isHidden, send });
  }
}

/** The object itself, but for some of its methods. */
function withOverrides<T extends object>(target: T, overrides: Partial<T>): T {
  return new Proxy(target, {
    get(_, key) {
      const value: unknown = Reflect.get(
        Object.hasOwn(overrides, key) ? overrides : target,
        key
      );
      return typeof value === 'function'
        ? (value.bind(target) as unknown)
        : value;
    }
  });
}
