import { JupyterFrontEnd } from '@jupyterlab/application';
import { LabIcon } from '@jupyterlab/ui-components';
import { Message, MessageLoop } from '@lumino/messaging';
import { DockPanel, Panel } from '@lumino/widgets';
import { hasTabs } from '../../lab/tabs';

/** The panel's tab, in a sidebar or the main area. It is empty until it is first shown, so that start-up stays light. */
export class Frame extends Panel {
  private takesFocus = true;
  private side: 'left' | 'right' = 'right';

  constructor(
    private readonly fill: () => Promise<unknown>,
    private readonly shell: JupyterFrontEnd.IShell
  ) {
    super();
    this.id = 'sidecell-panel';
    this.addClass('jp-sidecell-frame');
  }

  get isInMainArea(): boolean {
    return this.parent instanceof DockPanel;
  }

  /** Moves the panel from its sidebar to beside the current document, or back. */
  move(): void {
    const { shell } = this;
    if (this.isInMainArea) {
      this.moveTo(this.side);
    } else if (hasTabs(shell)) {
      this.side = [...shell.widgets('left')].includes(this) ? 'left' : 'right';
      const ref = shell.currentWidget?.id;
      this.moveTo('main');
      shell.add(this, 'main', { mode: `split-${this.side}`, ref });
    }
    shell.activateById(this.id);
  }

  /** Shows the panel without taking the focus. */
  showWithoutFocus(shell: JupyterFrontEnd.IShell): void {
    // In the main area, activating the tab could cover the notebook itself.
    if (!this.isVisible && !this.isInMainArea) {
      this.takesFocus = false;
      shell.activateById(this.id);
      MessageLoop.flush();
      this.takesFocus = true;
    }
  }

  /**
   * Updates the tab here rather than in `move`, because the layout restorer also moves
   * the panel.
   */
  protected override onAfterAttach(message: Message): void {
    super.onAfterAttach(message);
    const { title, isInMainArea } = this;
    title.label = isInMainArea ? title.caption : '';
    title.closable = isInMainArea;
    if (isInMainArea && title.icon instanceof LabIcon) {
      title.icon = title.icon.bindprops({ stylesheet: 'mainAreaTab' });
    }
    if (this.isVisible && isInMainArea) {
      void this.fill();
    }
  }

  /** Closing the tab returns the panel to the sidebar, where users will look for it. */
  protected override onCloseRequest(): void {
    this.moveTo(this.side);
  }

  protected override onAfterShow(message: Message): void {
    super.onAfterShow(message);
    void this.fill();
  }

  protected override onActivateRequest(): void {
    const focused = this.takesFocus && document.activeElement;
    void this.fill().then(() => {
      // The user may have begun to type elsewhere while the panel loaded.
      if (document.activeElement === focused) {
        this.widgets[0]?.activate();
      }
    });
  }

  private moveTo(area: 'main' | 'left' | 'right'): void {
    // `shell.add` would prefer the area that the user last chose, so use `move`.
    if (hasTabs(this.shell)) {
      this.shell.move(this, area);
    }
  }
}
