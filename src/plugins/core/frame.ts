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

  /** Moves from its sidebar to beside the document in front, or back. */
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

  /** Shows the panel, and leaves the focus with whoever is typing. */
  showWithoutFocus(shell: JupyterFrontEnd.IShell): void {
    // In the main area its tab would cover another, perhaps the very notebook.
    if (!this.isVisible && !this.isInMainArea) {
      this.takesFocus = false;
      shell.activateById(this.id);
      MessageLoop.flush();
      this.takesFocus = true;
    }
  }

  /** The layout restorer also moves it. */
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

  /** Closing its tab puts it back, since the sidebar is where it is looked for. */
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
    // JupyterLab's `add` gives way to an area that the user once chose.
    if (hasTabs(this.shell)) {
      this.shell.move(this, area);
    }
  }
}
