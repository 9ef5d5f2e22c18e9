import { sleep } from '../../base/abort';
import { messageOf } from '../../base/errors';
import { Claim } from '../../notebook/leases';
import { Agent } from '../agent';
import { Conversation } from '../conversation';
import { Host } from '../host';

const REFRESH_MS = 500;
/** A page whose connection has broken claims its task again within this time. */
const RETURN_MS = 3000;

/** Shows the progress of the tasks that others drive in this page's notebooks, and settles what they leave. */
export class Following {
  private readonly followed = new Set<string>();

  constructor(
    private readonly agent: Agent,
    private readonly host: Host
  ) {
    host.leases.subscribe(() => this.check());
    this.check();
  }

  private check(): void {
    for (const notebook of this.host.leases.notebooks) {
      const claim = this.host.leases.driver(notebook);
      if (claim?.task && !this.followed.has(claim.task)) {
        const { task } = claim;
        this.followed.add(task);
        void this.follow(task, claim)
          .catch((error: unknown) => this.host.record(messageOf(error)))
          // A new task is stored only with its first message.
          .then(() => sleep(REFRESH_MS))
          .then(() => {
            this.followed.delete(task);
            this.check();
          });
      }
    }
  }

  private async follow(task: string, first: Claim): Promise<void> {
    const conversation = await this.agent.followTask(task);
    try {
      for (let claim: Claim | undefined = first; claim;) {
        conversation.setDriver(claim);
        await sleep(REFRESH_MS);
        claim = await this.refresh(conversation, claim);
      }
    } finally {
      conversation.setDriver(undefined);
    }
    if (!conversation.running) {
      const wasCutOff = !conversation.root.active.log.state.turnEnd;
      await this.host.syncFile?.(conversation.root.workspace.path, 'read');
      await conversation.recover();
      if (wasCutOff) {
        await conversation.lost.find();
      }
    }
  }

  /** Reads what is new, and gives the claim of whoever drives the task now. */
  private async refresh(
    conversation: Conversation,
    last: Claim
  ): Promise<Claim | undefined> {
    const { root } = conversation;
    const current = (): Claim | undefined => {
      const claim = this.host.leases.driver(root.workspace.path);
      return claim?.task === root.id ? claim : undefined;
    };
    const claim = current();
    // The server may be out of reach for a while.
    await conversation.refresh().catch(() => undefined);
    if (claim || last.host !== 'page' || root.active.log.state.turnEnd) {
      return claim;
    }
    await sleep(RETURN_MS);
    return current();
  }
}
