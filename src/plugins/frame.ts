import { JupyterFrontEnd } from '@jupyterlab/application';
import { Message, MessageLoop } from '@lumino/messaging';
import { Panel } from '@lumino/widgets';

/** The sidebar's tab. It is empty until it is first shown, so that start-up stays light. */
export class Frame extends Panel {
  private takesFocus = true;

  constructor(private readonly fill: () => Promise<unknown>) {
    super();
    this.id = 'sidecell-panel';
    this.addClass('jp-sidecell-frame');
  }

  /** Shows the panel, and leaves the focus with whoever is typing. */
  showWithoutFocus(shell: JupyterFrontEnd.IShell): void {
    if (!this.isVisible) {
      this.takesFocus = false;
      shell.activateById(this.id);
      MessageLoop.flush();
      this.takesFocus = true;
    }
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
}
