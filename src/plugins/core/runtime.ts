import { Panel } from '@lumino/widgets';
import '../../../style/panel.css';
import { verifyAfterTurns } from '../../lab/verify/after-turn';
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
  return services;
}
