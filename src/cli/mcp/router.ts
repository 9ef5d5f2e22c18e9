import { posix } from 'node:path';
import { z } from 'zod';
import {
  failure,
  OutsideCall,
  outsideResult,
  OutsideResult
} from '../../agent/outside/call';
import { messageOf, Refusal } from '../../base/errors';
import { Queue } from '../../base/queue';
import { Effect } from '../../task/entry';
import { Server } from '../server/server';
import { ClosedNotebook } from './closed-notebook';
import { Place, Places } from './places';

/** With neither field, no page has the notebook open. */
const pageAnswer = z.object({
  result: outsideResult.optional(),
  fault: z.string().optional()
});

interface Options {
  server?: string;
  /** The notebook to whose task all calls go. */
  notebook?: string;
  /** What needs no approval in a closed notebook. */
  autoApprove: Effect[];
  /** Whether the caller is the agent of a page's sidebar, which must not go on without that page. */
  needsPage: boolean;
}

interface Placed extends Place {
  call: OutsideCall;
  /** Adapts a text of the result to the caller. */
  reword?: (text: string) => string;
}

/** Takes each call to its notebook: in the page that has it open, or else in this process. */
export class Router {
  private readonly places: Places;
  private readonly arrivals = new Queue();
  private readonly queues = new Map<string, Queue>();
  private readonly closed = new Map<string, ClosedNotebook>();
  private ownFile: string | undefined;

  constructor(private readonly options: Options) {
    this.places = new Places(options.server);
  }

  /** Never rejects. One notebook's calls are carried out in the order in which they came. */
  async carryOut(
    call: OutsideCall,
    cancel: AbortSignal
  ): Promise<OutsideResult> {
    try {
      const placed = await this.arrivals.add(() => this.place(call));
      const queue = this.queues.get(placed.file) ?? new Queue();
      this.queues.set(placed.file, queue);
      const result = await queue.add(() => this.deliver(placed, cancel));
      return { ...result, texts: result.texts.map(placed.reword ?? String) };
    } catch (error) {
      return failure(messageOf(error));
    }
  }

  /** Waits for the calls, and then ends the kernels and the servers that were started for them. */
  async close(): Promise<void> {
    await this.arrivals.add(() => undefined);
    await Promise.allSettled(
      [...this.queues].map(([file, queue]) => queue.add(() => this.drop(file)))
    );
    await this.places.close();
  }

  private async place(call: OutsideCall): Promise<Placed> {
    const { places, options } = this;
    if (options.notebook !== undefined) {
      const own = await places.of(this.ownFile ?? options.notebook);
      this.ownFile = own.file;
      return { ...own, call };
    }
    const { notebook, ...args } = call.arguments;
    if (typeof (notebook ?? '') !== 'string') {
      throw new Refusal('"notebook" must be the path of an .ipynb file.');
    }
    const named =
      typeof notebook === 'string' && notebook
        ? await places.of(notebook)
        : undefined;
    if (call.name === 'create_notebook' && typeof args.path === 'string') {
      return this.placeCreation(call, args.path, named);
    }
    const place = named ?? (await places.implied());
    return { ...place, call: { ...call, arguments: args } };
  }

  /** Without another notebook, the call begins the new one's own task. */
  private async placeCreation(
    call: OutsideCall,
    given: string,
    origin: Place | undefined
  ): Promise<Placed> {
    const name = given.replace(/(\.ipynb)?$/, '.ipynb');
    const made = await this.places.ofNew(name);
    const place = origin ?? made;
    const [server] = place.servers;
    const folder = posix.dirname(`/${server.pathOf(place.file)}`);
    const path = posix.relative(folder, `/${server.pathOf(made.file)}`);
    // The tool's paths start at its notebook, and the caller's at the working folder.
    const reword = (text: string): string =>
      text.replace(`notebook="${path}"`, () => `notebook="${name}"`);
    return { ...place, call: { ...call, arguments: { path } }, reword };
  }

  private async deliver(
    { call, file, servers }: Placed,
    cancel: AbortSignal
  ): Promise<OutsideResult> {
    for (const server of servers) {
      const result = await callInPage(server, file, call, cancel);
      if (result) {
        await this.drop(file);
        return result;
      }
    }
    if (this.options.needsPage) {
      return failure('The notebook has been closed, so nothing was done.');
    }
    return (await this.closedNotebook(servers[0], file)).call(call, cancel);
  }

  /** It is read again if anybody else has written it. */
  private async closedNotebook(
    server: Server,
    file: string
  ): Promise<ClosedNotebook> {
    const known = this.closed.get(file);
    if (known?.server === server && (await known.isCurrent())) {
      return known;
    }
    await this.drop(file);
    const { autoApprove } = this.options;
    const path = server.pathOf(file);
    const notebook = await ClosedNotebook.create(server, path, autoApprove);
    this.closed.set(file, notebook);
    return notebook;
  }

  private async drop(file: string): Promise<void> {
    const notebook = this.closed.get(file);
    this.closed.delete(file);
    await notebook?.close();
  }
}

/** Undefined if no page has the notebook open. The server checks its policy and logs the call either way. */
async function callInPage(
  server: Server,
  file: string,
  call: OutsideCall,
  signal: AbortSignal
): Promise<OutsideResult | undefined> {
  const body = { ...call, notebook: server.pathOf(file) };
  const { fault, result } = await server.companion.json(
    pageAnswer,
    'mcp/calls',
    { method: 'POST', body, signal }
  );
  return fault === undefined ? result : failure(fault);
}
