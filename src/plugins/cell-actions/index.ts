import {
  JupyterFrontEnd,
  JupyterFrontEndPlugin
} from '@jupyterlab/application';
import { ICommandPalette, IToolbarWidgetRegistry } from '@jupyterlab/apputils';
import { Cell } from '@jupyterlab/cells';
import { IFileBrowserFactory } from '@jupyterlab/filebrowser';
import { INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';
import { ToolbarButton } from '@jupyterlab/ui-components';
import { CommandRegistry } from '@lumino/commands';
import { addFixButtons } from '../../lab/inline/fix-buttons';
import { logoIcon } from '../../ui/icons';
import { createFixButton } from '../../ui/inline/fix-button';
import { addChordCommand } from './chord';
import { CellCommands } from './commands';
import { offersOf } from './offers';
import { CellMenu } from './menu';
import { clickedAside } from '../../lab/clicked-cell';
import { ICore } from '../core/token';

const ADD_TO_CHAT = 'sidecell:add-to-chat';
const CELL_MENU = 'sidecell:cell-menu';

export const cellActions: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-sidecell:cell-actions',
  description: "Adds Sidecell's actions to cells, notebooks and data files.",
  autoStart: true,
  requires: [ICore, INotebookTracker],
  optional: [ICommandPalette, IFileBrowserFactory, IToolbarWidgetRegistry],
  activate(
    app: JupyterFrontEnd,
    core: ICore,
    tracker: INotebookTracker,
    palette: ICommandPalette | null,
    browsers: IFileBrowserFactory | null,
    toolbars: IToolbarWidgetRegistry | null
  ) {
    const { commands } = app;
    const { trans } = core.application;
    const offers = offersOf(trans);
    const cellCommands = new CellCommands(core, tracker);
    offers.forEach(offer => cellCommands.addBuiltIn(offer));
    addChordCommand(commands, trans);
    cellCommands.addOwn();
    cellCommands.addToChat(ADD_TO_CHAT);
    if (browsers) {
      cellCommands.addAnalyse(browsers);
    }

    const above = [
      ...offers.filter(it => it.applies).map(it => it.command),
      ADD_TO_CHAT
    ];
    const below = offers.filter(it => !it.applies).map(it => it.command);
    for (const command of [...above, ...below]) {
      palette?.addItem({ command, category: 'Sidecell' });
    }
    addMenus(
      app,
      core,
      tracker,
      () => new CellMenu({ commands, above, below, load: core.load })
    );
    toolbars?.addFactory('Cell', 'sidecell', () => menuButton(commands));

    const fix = ({ model, node }: Cell): void => {
      // The button disappears, and the keys that accept the proposal need the focus in its cell.
      node.focus({ preventScroll: true });
      void commands.execute('sidecell:fix-error', { cellId: model.id });
    };
    const addFix = (panel: NotebookPanel): void =>
      addFixButtons(panel, cell => createFixButton(() => fix(cell), trans));
    tracker.forEach(addFix);
    tracker.widgetAdded.connect((_, panel) => addFix(panel));
  }
};

/** A command's usual button is drawn again whenever any command changes, which slows Run All. */
function menuButton(commands: CommandRegistry): ToolbarButton {
  const caption = commands.caption(CELL_MENU);
  const keys = commands.keyBindings.find(it => it.command === CELL_MENU)?.keys;
  return new ToolbarButton({
    icon: logoIcon,
    tooltip: keys
      ? `${caption} (${CommandRegistry.formatKeystroke(keys)})`
      : caption,
    onClick: () => void commands.execute(CELL_MENU)
  });
}

/** Puts the menu in a cell's context menu, and behind the button of its toolbar. */
function addMenus(
  app: JupyterFrontEnd,
  { application: { record, trans } }: ICore,
  tracker: INotebookTracker,
  createMenu: () => CellMenu
): void {
  const { commands, contextMenu } = app;
  // The built-in actions stay usable if the user's own cannot be read.
  const refresh = async (menu: CellMenu): Promise<void> => {
    const panel = tracker.currentWidget;
    await (panel && menu.refresh(panel).catch(error => record(String(error))));
  };
  const submenu = createMenu();
  contextMenu.addItem({
    type: 'submenu',
    submenu,
    selector: '.jp-Notebook .jp-Cell',
    rank: 9.5
  });
  contextMenu.opened.connect(() => {
    if (contextMenu.menu.items.some(item => item.submenu === submenu)) {
      submenu.aimAt(clickedAside(app, tracker)?.id);
      void refresh(submenu);
    }
  });

  const menu = createMenu();
  commands.addCommand(CELL_MENU, {
    label: trans.__('Sidecell Actions'),
    caption: trans.__('Sidecell actions'),
    icon: logoIcon,
    describedBy: { args: { type: 'object', properties: {} } },
    async execute() {
      const cell = tracker.activeCell?.node;
      const opener =
        cell?.querySelector('[data-jp-item-name="sidecell"]') ?? cell;
      await refresh(menu);
      const box = opener?.getBoundingClientRect();
      if (box) {
        menu.open(box.right, opener === cell ? box.top : box.bottom, {
          horizontalAlignment: 'right'
        });
      }
    }
  });
}
