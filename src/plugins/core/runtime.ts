import { Panel } from '@lumino/widgets';
import '../../../style/panel.css';
import { onTurnEnd } from '../../agent/turn-ends';
import { verifyAfterTurns } from '../../lab/verify/after-turn';
import { saveStaleOutputs } from '../../undo/stale-outputs';
import { createPanel } from './panel';
import { Application, createServices, Services } from './services';

/** Starts everything that loads on first use, and fills the sidebar's frame. */
export async function start(
  application: Application,
  frame: Panel
): Promise<Services> {
  const services = await createServices(application);
  frame.addWidget(createPanel(services, frame));
  verifyAfterTurns(services);
  saveOutputsAfterTurns(services);
  return services;
}

/** A turn that was stopped may go on elsewhere at once, so its log is left alone. */
function saveOutputsAfterTurns({ agent, record }: Services): void {
  onTurnEnd(agent, ({ root, undo, fault }) => {
    if (!fault && root.log.state.turnEnd?.status === 'done') {
      saveStaleOutputs(root, undo.timeline).catch((error: unknown) =>
        record(String(error))
      );
    }
  });
}
