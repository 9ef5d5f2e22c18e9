import { OfferOfServers, ServerOffer } from '../agent/host';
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

  /** Begins to read the notebook's MCP files. */
  load(workspace: { path: string }, task: object): OfferOfServers {
    const { servers, results } = this;
    const listed = servers.refresh(workspace.path);
    const enabled = (): Server[] => servers.enabled(workspace.path);
    const offers = new Map<string, ServerOffer>();
    let started: Promise<Snapshot[]> | undefined;
    return async options => {
      started ??= listed.then(() => this.start(workspace.path, task));
      const snapshots = await started;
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

  /** Starts the enabled servers, and waits briefly for them to answer. */
  private async start(notebook: string, task: object): Promise<Snapshot[]> {
    const started = this.servers.start(notebook);
    await Promise.all(started.map(server => server.settled));
    return started
      .filter(server => server.offering ?? server.state === 'starting')
      .map(server => this.snapshot(server, task));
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
