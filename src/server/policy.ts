import { NO_POLICY, policy, Policy } from '../agent/policy';
import { Observable } from '../base/observable';
import { Companion, CompanionError } from './companion';

/** The administrator's policy, as the companion last told it. */
export class ServerPolicy extends Observable {
  value: Policy = NO_POLICY;
  private known = false;

  constructor(private readonly companion: Companion) {
    super();
  }

  /** Rejects for as long as the policy has never been read, so that nothing runs without it. */
  async refresh(): Promise<void> {
    try {
      const value = await this.companion.json(policy, 'policy');
      this.known = true;
      if (JSON.stringify(value) !== JSON.stringify(this.value)) {
        this.value = value;
        this.notify();
      }
    } catch (error) {
      // Without the companion there is no model either, and that has the better message.
      const absent = error instanceof CompanionError && error.status === 404;
      if (!this.known && !absent) {
        throw error;
      }
    }
  }
}
