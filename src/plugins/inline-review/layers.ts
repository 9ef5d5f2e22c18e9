import { INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';
import { Conversation } from '../../agent/conversation';
import { liveNotebookOf } from '../../lab/live/live-notebook';
import { Layer } from '../../ui/inline/layer';
import { mountLayer } from '../../ui/inline/layer-view';
import { Frame } from '../core/frame';
import { Services } from '../core/services';

const layers = new WeakMap<NotebookPanel, Layer>();

/** The layer that draws proposals in a notebook. It is created on first use. */
export function layerOf(
  panel: NotebookPanel,
  services: Services,
  frame: Frame
): Layer {
  const { agent, app, languages, notebooks, trans } = services;
  let layer = layers.get(panel);
  if (!layer) {
    const notebook = liveNotebookOf(notebooks.watchOf(panel));
    layer = new Layer(panel, notebook, agent, trans);
    layers.set(panel, layer);
    const showChat = ({ root }: Conversation): void =>
      void agent.showTask(root.id).then(() => app.shell.activateById(frame.id));
    mountLayer({ layer, commands: app.commands, languages, showChat }, trans);
  }
  return layer;
}

/** Gives a layer to every open notebook, and to each one opened later. */
export function addLayers(
  tracker: INotebookTracker,
  services: Services,
  frame: Frame
): void {
  const add = (panel: NotebookPanel): void =>
    void layerOf(panel, services, frame);
  tracker.forEach(add);
  tracker.widgetAdded.connect((_, panel) => add(panel));
}
