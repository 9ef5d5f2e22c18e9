import {
  JupyterFrontEnd,
  JupyterFrontEndPlugin
} from '@jupyterlab/application';
import { ICommandPalette, Notification } from '@jupyterlab/apputils';
import { INotebookTracker } from '@jupyterlab/notebook';
import type { Layer } from '../../ui/inline/layer';
import { ICore } from '../core/token';
import type { Services } from '../core/services';

export const inlineReview: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-sidecell:inline-review',
  description: "Shows Sidecell's proposed changes in their cells.",
  autoStart: true,
  requires: [ICore, INotebookTracker],
  optional: [ICommandPalette],
  activate(
    app: JupyterFrontEnd,
    core: ICore,
    tracker: INotebookTracker,
    palette: ICommandPalette | null
  ) {
    const {
      frame,
      application: { trans }
    } = core;
    const layers = (): Promise<typeof import('./layers')> => import('./layers');
    void core.loaded.then(async services =>
      (await layers()).addLayers(tracker, services, frame)
    );

    const add = (
      name: string,
      label: string,
      act: (layer: Layer, services: Services) => unknown
    ): void => {
      const command = `sidecell:${name}`;
      app.commands.addCommand(command, {
        label,
        describedBy: { args: { type: 'object', properties: {} } },
        isEnabled: () => tracker.currentWidget !== null,
        async execute() {
          const panel = tracker.currentWidget;
          const [services, { layerOf }] = await Promise.all([
            core.load(),
            layers()
          ]);
          if (panel && !panel.isDisposed) {
            await act(layerOf(panel, services, frame), services);
          }
        }
      });
      palette?.addItem({ command, category: 'Sidecell' });
    };
    add('accept-change', trans.__('Approve or Keep This Change'), layer =>
      layer.decideHere('accept')
    );
    add('reject-change', trans.__('Reject or Revert This Change'), layer =>
      layer.decideHere('reject')
    );
    add('accept-all-changes', trans.__('Approve All Proposed Changes'), layer =>
      layer.decide('accept', layer.undecided)
    );
    add('reject-all-changes', trans.__('Reject All Proposed Changes'), layer =>
      layer.decide('reject', layer.undecided)
    );
    add('next-change', trans.__('Go to Next Change'), layer =>
      layer.undecided.length > 0
        ? layer.showNext()
        : layer.walkOn(layer.walk.current ? 1 : 0)
    );
    add('review-changes', trans.__('Review Changes of the Last Turn'), review);
  }
};

async function review(layer: Layer, { agent, trans }: Services): Promise<void> {
  const conversation = await agent.conversationOf(layer.notebook.path);
  if (conversation.running) {
    Notification.info(trans.__('Sidecell is still working in this notebook.'), {
      autoClose: 5000
    });
    return;
  }
  layer.walk.offer(conversation);
  layer.walkOn(0);
  if (!layer.walk.current) {
    Notification.info(trans.__('There are no changes to review.'), {
      autoClose: 5000
    });
  }
}
