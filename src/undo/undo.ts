import { CellRef, TaskEntry } from '../task/entry';
import { Limit, UndoReport } from '../task/undo-facts';
import { newId } from '../notebook/cell-ids';
import { UndoHost, UndoneTask } from './host';
import { Conflict } from './conflict';
import { Part, stepsOn } from './parts';
import { Plan } from './plan';
import { CallStep, Step, Timeline } from './timeline';

/** Why an undo cannot simply be done. */
export interface UndoWarnings {
  redo: boolean;
  conflicts: Conflict[];
  limits: Limit[];
}

export interface Consent {
  /** The keys of the conflicts in which the user's version gives way. */
  overwrite: string[];
}

/** Resolves with undefined if the user cancels. */
export type Confirm = (warnings: UndoWarnings) => Promise<Consent | undefined>;

export type UndoResult =
  { status: 'nothing' | 'cancelled' } | ({ status: 'done' } & UndoReport);

interface Reversion {
  steps: Step[];
  /** The ids of those that are then no longer in effect. */
  of: string[];
  titles: string[];
  redo: boolean;
}

/** Runs `work` while no turn does, in this page or another. */
type Pause = <T>(work: () => Promise<T>) => Promise<T>;

/** Undo, redo and going back to a step, for a top-level task with its subtasks. */
export class Undo {
  private known:
    { lists: (readonly TaskEntry[])[]; timeline: Timeline } | undefined;

  constructor(
    private readonly root: UndoneTask,
    private readonly host: UndoHost,
    private readonly pause: Pause
  ) {}

  get timeline(): Timeline {
    // A log that has been loaded again has another list of entries.
    const lists = this.root.tree.map(task => task.log.everything);
    const { known } = this;
    const current =
      known && lists.every((list, index) => list === known.lists[index])
        ? known
        : { lists, timeline: new Timeline(this.root) };
    this.known = current;
    current.timeline.catchUp();
    return current.timeline;
  }

  /** Undoes the last turn that changed anything. */
  lastTurn(confirm: Confirm): Promise<UndoResult> {
    return this.revert(({ lastTurn }) => undoing(lastTurn), confirm);
  }

  /** Undoes every step after an entry of any task in the tree. */
  restoreTo(entry: TaskEntry, confirm: Confirm): Promise<UndoResult> {
    return this.revert(timeline => undoing(timeline.after(entry)), confirm);
  }

  /** Undoes a step and all later ones. */
  from({ id }: CallStep, confirm: Confirm): Promise<UndoResult> {
    return this.revert(({ inEffect }) => {
      const at = inEffect.findIndex(step => step.id === id);
      return undoing(at < 0 ? [] : inEffect.slice(at));
    }, confirm);
  }

  /** Undoes what the last turn did to one cell, and leaves the variables. */
  cell(cell: CellRef, confirm: Confirm): Promise<UndoResult> {
    return this.revert(({ lastTurn }) => undoingPart(lastTurn, cell), confirm);
  }

  /** Undoes what the whole task did to one cell or file, and leaves the variables. */
  part(part: Part, confirm: Confirm): Promise<UndoResult> {
    return this.revert(({ inEffect }) => undoingPart(inEffect, part), confirm);
  }

  redo(confirm: Confirm): Promise<UndoResult> {
    return this.revert(
      ({ lastUndo }) => ({
        steps: lastUndo ? [lastUndo.step] : [],
        of: lastUndo ? [lastUndo.step.id] : [],
        titles: lastUndo?.entry.titles ?? [],
        redo: true
      }),
      confirm
    );
  }

  private revert(
    choose: (timeline: Timeline) => Reversion,
    confirm: Confirm
  ): Promise<UndoResult> {
    const { host, root } = this;
    return this.pause(async (): Promise<UndoResult> => {
      const reversion = choose(this.timeline);
      const { steps, redo } = reversion;
      if (steps.length === 0) {
        return { status: 'nothing' };
      }
      await host.open(root.workspace.path);
      let plan = await Plan.of(steps, root.workspace, host);
      const { conflicts, limits } = plan;
      if (conflicts.length + limits.length > 0) {
        const consent = await confirm({ redo, conflicts, limits });
        if (!consent) {
          return { status: 'cancelled' };
        }
        plan = await Plan.of(steps, root.workspace, host, consent.overwrite);
      }
      return { status: 'done', ...(await this.carryOut(plan, reversion)) };
    });
  }

  /** Each task that is under way has a model to be told. */
  private async carryOut(
    plan: Plan,
    { of, titles, redo }: Reversion
  ): Promise<UndoReport> {
    const done = await plan.carryOut(this.root.log);
    const fact = { step: newId(), of, titles, redo };
    for (const { log } of this.root.active.path) {
      log.add({ type: 'reverted', ...fact, ...done });
    }
    return done.report;
  }
}

function undoing(steps: CallStep[]): Reversion {
  const [of, titles] = [steps.map(it => it.id), steps.map(it => it.title)];
  return { steps, of, titles, redo: false };
}

/** The steps stay in effect, since their variables and other parts do. */
function undoingPart(steps: CallStep[], part: Part): Reversion {
  return { ...undoing(stepsOn(part, steps)), of: [] };
}
