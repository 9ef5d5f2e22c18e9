import { Cell } from '../../notebook/cell';
import { shortIds } from '../../notebook/cell-ids';
import { Output } from '../../notebook/output';
import { maskText } from '../../privacy/secrets';
import { Seen } from '../../task/seen';
import { compare } from '../../verify/compare';
import { shownBy, warningsOf } from '../../verify/shown';
import { Target } from '../target';
import { ToolResult } from '../tool';
import { Compared, describeFindings, findingsIn, forCard } from './findings';

/**
 * For each task, what cells showed before a run failed in them. A repaired cell is compared with
 * that, since its traceback says nothing of its results.
 */
const beforeFailure = new WeakMap<Seen, Map<string, Output[]>>();

/** Compares what each cell of a run shows with what it showed before. */
export class Rerun {
  private readonly earlier = new Map<string, Output[]>();
  private readonly lastGood: Map<string, Output[]>;

  constructor(
    private readonly target: Target,
    seen: Seen
  ) {
    this.lastGood = beforeFailure.get(seen) ?? new Map<string, Output[]>();
    beforeFailure.set(seen, this.lastGood);
  }

  /** To be called just before a cell runs. */
  note(cell: Cell): void {
    const outputs = this.lastGood.get(this.keyOf(cell)) ?? goodOutputsOf(cell);
    if (outputs) {
      this.earlier.set(cell.id, outputs);
    }
  }

  /** Reports on the cells that ran to their end. */
  async report(
    finished: ReadonlySet<string>,
    budget: number
  ): Promise<Pick<ToolResult, 'text' | 'findings'>> {
    const { notebook, path } = this.target;
    const cells = notebook.cells();
    this.rememberFailures(cells);
    const compared = await Promise.all(
      cells.filter(({ id }) => finished.has(id)).map(it => this.compare(it))
    );
    const found = findingsIn(compared, notebook);
    const same = compared.filter(it => it.same).length;
    const texts = [
      same > 0 && `Outputs as before: ${same} of ${compared.length} cells.`,
      describeFindings(found, shortIds(cells), budget)
    ];
    return {
      text: texts.filter(Boolean).join('\n'),
      findings: forCard(found, path)
    };
  }

  private async compare(cell: Cell): Promise<Compared & { same: boolean }> {
    const { id } = cell;
    const now = masked(cell.outputs());
    const before = cell.private || cell.derived ? null : this.earlier.get(id);
    const difference = before
      ? await compare(masked(before), now, image =>
          this.target.notebook.verifier.draw(image)
        )
      : undefined;
    const shown = shownBy(now);
    const same = Boolean(before) && !difference && shown.gap !== 'interactive';
    return { id, difference, warnings: warningsOf(shown), same };
  }

  private rememberFailures(cells: readonly Cell[]): void {
    for (const cell of cells) {
      const outputs = this.earlier.get(cell.id);
      if (outputs && cell.failed) {
        this.lastGood.set(this.keyOf(cell), outputs);
      } else if (outputs) {
        this.lastGood.delete(this.keyOf(cell));
      }
    }
  }

  private keyOf({ id }: Cell): string {
    return `${this.target.path ?? ''}#${id}`;
  }
}

/** Undefined for a cell that has not run, has failed or is hidden from the model. */
function goodOutputsOf(cell: Cell): Output[] | undefined {
  const outputs = cell.outputs();
  const hasRun = cell.executionCount !== null || outputs.length > 0;
  const hidden = cell.private || cell.derived;
  return hasRun && !cell.failed && !hidden ? outputs : undefined;
}

/** A secret is masked while it is whole, since a few changed lines of it are not recognised. */
function masked(outputs: readonly Output[]): Output[] {
  return outputs.map(it =>
    it.output_type === 'stream' ? { ...it, text: maskText(it.text) } : it
  );
}
