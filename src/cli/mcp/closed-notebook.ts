import { Question } from '../../agent/activity';
import { Agent } from '../../agent/agent';
import { failure, OutsideCall, OutsideResult } from '../../agent/outside/call';
import { messageOf } from '../../base/errors';
import { Effect } from '../../task/entry';
import { NodeHost } from '../host';
import { Server } from '../server/server';
import { hasOpenQuestion } from './open-question';

/** A notebook that no page has open. Its kernel lasts from call to call. */
export class ClosedNotebook {
  private readonly agent: Agent;

  private constructor(
    readonly server: Server,
    private readonly path: string,
    private readonly host: NodeHost
  ) {
    this.agent = new Agent(host);
  }

  static async create(
    server: Server,
    path: string,
    autoApprove: Effect[]
  ): Promise<ClosedNotebook> {
    const host = await NodeHost.create(server, { autoApprove });
    return new ClosedNotebook(server, path, host);
  }

  /** Whether the file is still as this has read or written it. */
  isCurrent(): Promise<boolean> {
    return this.host.notebooks.isCurrent(this.path);
  }

  async call(call: OutsideCall, cancel: AbortSignal): Promise<OutsideResult> {
    const { leases, notebooks } = this.host;
    const release = await leases.take(this.path, 'drive');
    if (typeof release !== 'function') {
      return failure(
        'Sidecell is already at work in this notebook, so nothing was done. Try again when that has ended.'
      );
    }
    try {
      if (leases.other(this.path, 'open')) {
        return failure(
          'The notebook is open in a page of another Jupyter server, so nothing was done. The user can close it there, or start `sidecell mcp` with --server and its URL.'
        );
      }
      if (await hasOpenQuestion(this.host, this.path)) {
        return failure(
          "Sidecell's own agent waits for the user's answer in this notebook, so nothing was done. Ask the user to open it in JupyterLab, and to answer or press Stop."
        );
      }
      if (call.name !== 'create_notebook') {
        await notebooks.open(this.path);
      }
      const result = await this.unattended(call, cancel);
      return await notebooks.saved().then(
        () => result,
        (error: unknown) => ({
          ...result,
          failed: true,
          texts: [...result.texts, messageOf(error)]
        })
      );
    } finally {
      release();
    }
  }

  async close(): Promise<void> {
    await this.host.notebooks.leaveSharedKernels();
    await this.host.close();
  }

  /** Nobody is there to answer a question, so a call that has one is withdrawn. */
  private async unattended(
    call: OutsideCall,
    cancel: AbortSignal
  ): Promise<OutsideResult> {
    const conversation = await this.agent.conversationOf(this.path);
    const withdraw = new AbortController();
    let refusal: string | undefined;
    const unsubscribe = conversation.subscribe(() => {
      const { question } = conversation.root.active.activity;
      if (question?.kind === 'slow') {
        question.answer('wait');
      } else if (question) {
        refusal = whyUnanswered(question);
        withdraw.abort();
      }
    });
    const signals = [cancel, withdraw.signal, this.host.notebooks.failure];
    const result = await conversation.outside
      .call(call, AbortSignal.any(signals))
      .finally(unsubscribe);
    return refusal ? failure(refusal) : result;
  }
}

function whyUnanswered(question: Exclude<Question, { kind: 'slow' }>): string {
  const open = 'Ask the user to open the notebook in JupyterLab';
  const cause = question.kind === 'approval' ? question.caution : question.text;
  if (question.kind === 'approval' && !cause) {
    return `This needs the user's approval, and no page has the notebook open, so nothing was done. ${open}, or to start \`sidecell mcp\` with --approve ${question.effects.join()}.`;
  }
  return `This call was stopped, since only the user can decide on it: ${cause}\n${open}, and then repeat it.`;
}
