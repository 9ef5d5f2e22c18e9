import { ServerOffer, OfferOptions } from '../agent/host';
import { LongResults } from './long-results';
import { offerOf, Snapshot } from './offer';
import { Reach } from './reach';
import { Server } from './server';
import { Offering } from './server-tool';
import { Servers } from './servers';

/** Gives tasks the tools of their notebooks' servers. */
export class Toolbox {
  private readonly results = new LongResults();
  /** What each task first saw of each server. Reusing it keeps the task's prompt cacheable. */
  private readonly seen = new WeakMap<object, WeakMap<Server, Offering>>();

  constructor(private readonly servers: Servers) {}

  /** Starts the enabled servers, and waits briefly for them to answer. */
  async load(
    workspace: { path: string },
    task: object
  ): Promise<(options: OfferOptions) => ServerOffer> {
    const { servers, results } = this;
    await servers.refresh(workspace.path);
    const started = servers.start(workspace.path);
    await Promise.all(started.map(server => server.settled));
    const snapshots = started
      .filter(server => server.offering ?? server.state === 'starting')
      .map(server => this.snapshot(server, task));
    const enabled = (): Server[] => servers.enabled(workspace.path);
    const offers = new Map<string, ServerOffer>();
    return options => {
      const key = JSON.stringify(options);
      const offer =
        offers.get(key) ??
        offerOf(
          snapshots,
          new Reach(enabled, options.disabled, results),
          options
        );
      offers.set(key, offer);
      return offer;
    };
  }

  private snapshot(server: Server, task: object): Snapshot {
    const seen = this.seen.get(task) ?? new WeakMap<Server, Offering>();
    const offering = seen.get(server) ?? server.offering;
    if (offering) {
      this.seen.set(task, seen.set(server, offering));
    }
    return { server, offering };
  }
}
