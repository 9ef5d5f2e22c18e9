import { NotebookPanel } from '@jupyterlab/notebook';
import { MenuSvg } from '@jupyterlab/ui-components';
import { CommandRegistry } from '@lumino/commands';
import { JSONExt } from '@lumino/coreutils';
import { logoIcon } from '../../ui/icons';
import type { ICore } from '../core/token';

export const OWN_ACTION = 'sidecell:run-action';

interface Options {
  commands: CommandRegistry;
  /** The commands above and below the user's own actions. */
  above: readonly string[];
  below: readonly string[];
  load: ICore['load'];
}

/** The menu of a cell's actions, with the user's own from `.jupyter/commands/`. */
export class CellMenu extends MenuSvg {
  private own: { name: string; label: string; cells: string }[] = [];
  private target: { cellId?: string } = {};

  constructor(private readonly options: Options) {
    super(options);
    this.title.label = 'Sidecell';
    this.title.icon = logoIcon;
    this.fill();
  }

  /** Reads the user's own actions again. Lumino closes a menu whose items change, so it is reopened. */
  async refresh({ context }: NotebookPanel): Promise<void> {
    const { projects } = await this.options.load();
    const { commands } = await projects.load(context);
    const own = commands.flatMap(({ name, label, cells }) =>
      cells ? { name, label, cells } : []
    );
    if (!JSONExt.deepEqual(own, this.own)) {
      const { parentMenu } = this;
      this.own = own;
      this.fill();
      parentMenu?.triggerActiveItem();
    }
  }

  /** Makes the items act on one cell, or on the selected cells if there is no id. */
  aimAt(cellId: string | undefined): void {
    this.target = cellId === undefined ? {} : { cellId };
    this.fill();
  }

  private fill(): void {
    const { above, below } = this.options;
    this.clearItems();
    above.forEach(command => this.addItem({ command, args: this.target }));
    this.addItem({ type: 'separator' });
    this.own.forEach(own =>
      this.addItem({ command: OWN_ACTION, args: { ...own, ...this.target } })
    );
    this.addItem({ type: 'separator' });
    below.forEach(command => this.addItem({ command }));
  }
}
