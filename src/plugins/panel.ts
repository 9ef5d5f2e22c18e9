import { Widget } from '@lumino/widgets';
import { Agent } from '../agent/agent';

export function createPanel(services: { agent: Agent }, frame: Widget): Widget {
  const widget = new Widget();
  services.agent.subscribe(() => {
    const title = services.agent.shown?.root.log.state.title;
    widget.node.textContent = title ?? frame.title.caption;
  });
  return widget;
}
