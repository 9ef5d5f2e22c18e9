import { Notification } from '@jupyterlab/apputils';
import { Cell } from '@jupyterlab/cells';
import { IFileBrowserFactory } from '@jupyterlab/filebrowser';
import { INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';
import { CommandRegistry } from '@lumino/commands';
import { ReadonlyPartialJSONObject } from '@lumino/coreutils';
import {
  Applies,
  hasSource,
  isWritable,
  subjectOf,
  targetsIn
} from '../../lab/inline/targets';
import { hasTabs } from '../../lab/tabs';
import { logoIcon } from '../../ui/icons';
import { askAtCell } from '../../ui/inline/prompt-box';
import { messageOf } from '../../base/errors';
import type { Answer } from '../core/task-commands';
import { Offer } from './offers';
import type { ActionRunner } from './runner';
import { OWN_ACTION } from './menu';
import { ICore } from '../core/token';

type Args = ReadonlyPartialJSONObject;
type Result = Promise<Answer | undefined>;

interface CellCommand {
  label: (args: Args) => string;
  /** Which cells it applies to. Undefined if it acts on the whole notebook. */
  applies: (args: Args) => Applies | undefined;
  writes?: boolean;
  /** The names of its arguments, all of them strings. */
  argumentNames: string[];
  execute(panel: NotebookPanel, cells: Cell[], args: Args): Result;
}

const DATA_FILE =
  /\.(csv|tsv|xlsx?|xlsm|xlsb|ods|parquet|feather|arrow|jsonl?|ndjson)(\.(gz|bz2|xz|zst))?$/i;

const textOf = (value: unknown): string =>
  typeof value === 'string' ? value.trim() : '';

const describing = (names: string[]): CommandRegistry.Description => ({
  args: {
    type: 'object',
    properties: Object.fromEntries(
      names.map(name => [name, { type: 'string' }])
    )
  }
});

/**
 * Registers the actions' commands. Each resolves as `sidecell:ask` does, and reports its
 * own errors.
 */
export class CellCommands {
  constructor(
    private readonly core: ICore,
    private readonly tracker: INotebookTracker
  ) {}

  addBuiltIn(offer: Offer): void {
    const { applies, label, labelForSelection, prompt, writes } = offer;
    const selects = (args: Args): boolean =>
      Boolean(applies && subjectOf(this.targets(applies, args)).selection);
    this.add(offer.command, {
      label: args =>
        labelForSelection && selects(args) ? labelForSelection : label,
      applies: () => applies,
      writes,
      argumentNames: [
        ...(applies ? ['cellId'] : []),
        ...(prompt ? ['prompt'] : [])
      ],
      execute: async (panel, cells, args) => {
        const subject = subjectOf(cells);
        const run = (typed?: string): Result =>
          this.run(runner => runner.builtIn(offer, panel, subject, typed));
        const [given, last] = [textOf(args.prompt), cells.at(-1)];
        if (!prompt || given || !last) {
          return run(prompt && given);
        }
        const { trans } = this.core.application;
        const below = prompt === 'below';
        const title = below
          ? trans.__('Generate a cell')
          : trans._n('Edit this cell', 'Edit %1 cells', cells.length);
        void askAtCell(panel.content, last, { title, below, trans }).then(
          typed => (typed ? run(typed) : undefined)
        );
        void this.core.load();
        return undefined;
      }
    });
  }

  addOwn(): void {
    this.add(OWN_ACTION, {
      label: ({ label, name }) => textOf(label ?? name),
      applies:
        ({ cells = 'any' }) =>
        cell =>
          cells === 'any' || cells === cell.type,
      argumentNames: ['name', 'cellId'],
      execute: (panel, cells, { name }) => {
        const subject = subjectOf(cells);
        return this.run(runner => runner.own(textOf(name), panel, subject));
      }
    });
  }

  addToChat(command: string): void {
    this.add(command, {
      label: () => this.core.application.trans.__('Add to Chat'),
      applies: () => hasSource,
      argumentNames: ['cellId'],
      execute: (panel, cells) => {
        const subject = subjectOf(cells);
        return this.run(runner => runner.addToChat(panel, subject));
      }
    });
  }

  addAnalyse({ tracker }: IFileBrowserFactory): void {
    const { app, trans } = this.core.application;
    const fileOf = ({ path }: Args): string | undefined => {
      const selected = [...(tracker.currentWidget?.selectedItems() ?? [])];
      const file =
        textOf(path) || (selected.length === 1 ? selected[0]?.path : '');
      return file && DATA_FILE.test(file) ? file : undefined;
    };
    app.commands.addCommand('sidecell:analyse-file', {
      label: trans.__('Analyse with Sidecell'),
      icon: logoIcon.bindprops({ stylesheet: 'menuItem' }),
      describedBy: describing(['path']),
      // The new notebook must open in this page, which needs a shell with tabs.
      isVisible: args => hasTabs(app.shell) && fileOf(args) !== undefined,
      execute: args => {
        const file = fileOf(args);
        return file
          ? this.run(runner => runner.analyse(file))
          : failure(trans.__('Select one data file first.'));
      }
    });
  }

  private add(id: string, command: CellCommand): void {
    const { app, trans } = this.core.application;
    const isApplicable = (args: Args): boolean => {
      const panel = this.tracker.currentWidget;
      const applies = command.applies(args);
      return applies
        ? this.targets(applies, args).length > 0
        : panel !== null && (!command.writes || isWritable(panel));
    };
    app.commands.addCommand(id, {
      label: command.label,
      describedBy: describing(command.argumentNames),
      isEnabled: isApplicable,
      execute: args => {
        const panel = this.tracker.currentWidget;
        const applies = command.applies(args);
        if (panel && isApplicable(args)) {
          return command.execute(
            panel,
            applies ? this.targets(applies, args) : [],
            args
          );
        }
        return failure(
          panel
            ? trans.__('"%1" does not apply here.', command.label(args))
            : trans.__('Open a notebook first.')
        );
      }
    });
  }

  private targets(applies: Applies, { cellId }: Args): Cell[] {
    const panel = this.tracker.currentWidget;
    return panel ? targetsIn(panel, applies, cellId) : [];
  }

  private async run(work: (runner: ActionRunner) => Result): Result {
    try {
      const [services, { ActionRunner }] = await Promise.all([
        this.core.load(),
        import('./runner')
      ]);
      return await work(new ActionRunner(services, this.core.frame));
    } catch (error) {
      return failure(messageOf(error));
    }
  }
}

function failure(text: string): Answer {
  Notification.error(text, { autoClose: 8000 });
  return { taskId: '', status: 'error', text };
}
