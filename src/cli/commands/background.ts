import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { Conversation } from '../../agent/conversation';
import { settings } from '../../agent/settings';
import { Task } from '../../agent/task';
import { sleep } from '../../base/abort';
import { messageOf } from '../../base/errors';
import { ClaimKind } from '../../notebook/leases';
import { EXIT, ExitStatus } from '../exit';
import { NodeHost } from '../host';
import { Server } from '../server/server';
import { print } from '../terminal/output';

/** How often the user's edits are looked for while a cell runs, in ms. */
const POLL_MS = 1000;

/** What the page and the companion (`background.py`) say, as one line on standard input. */
const job = z.object({
  url: z.string(),
  headers: z.record(z.string(), z.string()),
  notebook: z.string(),
  task: z.string(),
  settings,
  languageCode: z.string(),
  passwords: z.array(z.string())
});
type Job = z.infer<typeof job>;

/**
 * Goes on with a page's turn until it ends, asks something or is taken back. However this ends, it
 * interrupts nothing and closes no kernel, so that the next driver can join what still runs.
 */
export async function background(stop: AbortSignal): Promise<ExitStatus> {
  const given = await readJob();
  const host = await hostFor(given);
  const conversation = new Conversation(
    await Task.load(host, given.task),
    host
  );
  const halt = AbortSignal.any([stop, host.notebooks.failure]);
  void conversation.takeOver();
  await holdLease(conversation, host, halt);
  void takeInEdits(host, given.notebook);
  const { root } = conversation;
  try {
    await conversation.until(
      () => !conversation.busy || root.active.activity.question !== undefined,
      halt
    );
    await (conversation.busy || conversation.runsEnded());
    await host.notebooks.saved();
    if (conversation.fault) {
      throw new Error(conversation.fault);
    }
  } catch (error) {
    if (!stop.aborted) {
      root.active.log.add({ type: 'notice', text: messageOf(error) });
    }
    throw error;
  } finally {
    await Promise.allSettled(root.tree.map(({ log }) => log.saved()));
  }
  return EXIT.done;
}

async function readJob(): Promise<Job> {
  const lines: unknown[] = await once(createInterface(process.stdin), 'line');
  return job.parse(JSON.parse(String(lines[0])));
}

async function hostFor(given: Job): Promise<NodeHost> {
  const { url, headers, notebook, languageCode, passwords } = given;
  const server = await Server.ofCompanion(url, headers, given.settings);
  // Nobody is there to say whether to keep waiting for a cell.
  const host = await NodeHost.create(
    server,
    { cellTimeout: 0 },
    'background',
    languageCode
  );
  const opened = await host.notebooks.open(notebook);
  passwords.forEach(password => opened.passwords.add(password));
  return host;
}

/** Keeps the lease until the process ends, so that the next driver finds everything saved. */
async function holdLease(
  conversation: Conversation,
  { leases }: NodeHost,
  halt: AbortSignal
): Promise<void> {
  const {
    id,
    workspace: { path }
  } = conversation.root;
  const claimed = async (kind: ClaimKind): Promise<void> => {
    const has = (): boolean =>
      leases.claims(path, kind).some(({ holder }) => holder === leases.holder);
    await Promise.race([
      leases.until(has, halt),
      conversation.until(() => !conversation.running)
    ]);
    if (conversation.fault) {
      throw new Error(conversation.fault);
    }
  };
  await claimed('take-over');
  print('ready');
  await claimed('drive');
  await leases.take(path, 'drive', id);
}

async function takeInEdits(host: NodeHost, path: string): Promise<never> {
  for (;;) {
    await sleep(POLL_MS);
    await host.notebooks.takeInEdits(path);
  }
}
