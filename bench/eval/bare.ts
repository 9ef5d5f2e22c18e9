import { KernelConnection } from '@jupyterlab/services';
import { z } from 'zod';
import { Model, ModelError, ToolSpec } from '../../src/model/model';
import { Message, ToolCall } from '../../src/task/message';
import { untilAborted } from '../../src/base/abort';
import { cutMiddle } from '../../src/base/budget';
import { parseJson } from '../../src/base/json';
import { Collector } from '../../src/notebook/collector';
import { describeOutputs } from '../../src/describe/output-text';
import { notebookOf } from '../../ui-tests/harness/notebook';
import { profilesOf, settingsOf } from './profile';
import { Attempt } from './results';
import { OUT_OF_TIME, Outcome, Trial } from './trial';

const SYSTEM =
  'You are a data analyst. Use the run_python tool to work out the answer, and then reply with it.';
const RESULT_TOKENS = 4000;
/** As low a temperature as Sidecell gives a small model. */
const SAMPLING = { temperature: 0.2, maxOutput: 600 };

const runArguments = z.object({ code: z.string() });

const RUN_PYTHON: ToolSpec = {
  name: 'run_python',
  description:
    'Run Python code in a Jupyter kernel, and return its output. Variables are kept between calls.',
  parameters: {
    type: 'object',
    properties: { code: { type: 'string' } },
    required: ['code']
  }
};

type Counts = Omit<Attempt, 'status' | 'text'>;
type Ending = Pick<Attempt, 'status' | 'text'>;
type Reply = Extract<Message, { role: 'assistant' }>;

/** The least that an agent can be: the same model and kernel, one tool, and no more prompt than this. */
export class BareLoop {
  private readonly messages: Message[] = [];
  private readonly cells: Parameters<typeof notebookOf>[0] = [];
  private readonly counts: Counts = {
    requests: 0,
    input: 0,
    output: 0,
    calls: 0,
    malformed: 0
  };

  private constructor(
    private readonly trial: Trial,
    private readonly model: Model,
    private readonly kernel: KernelConnection
  ) {}

  static async ask(trial: Trial): Promise<Outcome> {
    const { model } = await profilesOf(trial.server).connect();
    const kernel = new KernelConnection({
      model: trial.kernel,
      serverSettings: settingsOf(trial.server)
    });
    const loop = new BareLoop(trial, model, kernel);
    const ending = await loop
      .run()
      .catch(error => loop.endAfter(error))
      .finally(() => kernel.dispose());
    return {
      attempt: { ...ending, ...loop.counts },
      transcript: loop.messages
    };
  }

  private async run(): Promise<Ending> {
    const { message, steps } = this.trial;
    this.messages.push({ role: 'user', text: message, images: [] });
    while (this.counts.requests < steps) {
      const reply = await this.request();
      this.messages.push(reply);
      if (reply.calls.length === 0) {
        return { status: 'done', text: reply.text };
      }
      for (const call of reply.calls) {
        const { id: callId, name } = call;
        const text = await this.answer(call);
        this.messages.push({ role: 'tool', callId, name, text, images: [] });
      }
    }
    return { status: 'stopped', text: `No answer after ${steps} steps.` };
  }

  private async request(): Promise<Reply> {
    const { counts, messages } = this;
    const empty = (): Reply => ({ role: 'assistant', text: '', calls: [] });
    const request = {
      system: SYSTEM,
      messages,
      tools: [RUN_PYTHON],
      sampling: SAMPLING
    };
    let reply = empty();
    let usage = { input: 0, output: 0 };
    counts.requests++;
    for await (const event of this.model.stream(request, this.trial.signal)) {
      if (event.type === 'text') {
        reply.text += event.text;
      } else if (event.type === 'call') {
        reply.calls.push(event.call);
      } else if (event.type === 'replay') {
        reply.replay = event.replay;
      } else if (event.type === 'usage') {
        usage = event.usage;
      } else if (event.type === 'retry') {
        reply = empty();
      }
    }
    counts.input += usage.input;
    counts.output += usage.output;
    return reply;
  }

  private async answer(call: ToolCall): Promise<string> {
    const given = runArguments.safeParse(parseJson(call.arguments)).data;
    this.counts.calls++;
    if (call.name !== RUN_PYTHON.name || !given) {
      this.counts.malformed++;
      return 'Call run_python with one argument, code.';
    }
    return untilAborted(this.runInCell(given.code), this.trial.signal);
  }

  /** In a cell, so that there is a notebook to verify. */
  private async runInCell(source: string): Promise<string> {
    const collector = new Collector();
    const future = this.kernel.requestExecute({
      code: source,
      allow_stdin: false
    });
    future.onIOPub = message => collector.add(message);
    const { execution_count } = (await future.done).content;
    const outputs = collector.cell.stored(execution_count);
    this.cells.push({ source, execution_count, outputs });
    this.trial.server.write(this.trial.notebook, notebookOf(this.cells));
    const { text } = describeOutputs(collector.all());
    return cutMiddle(text, RESULT_TOKENS) || 'There was no output.';
  }

  private endAfter(error: unknown): Ending {
    if (this.trial.signal.aborted) {
      return { status: 'stopped', text: OUT_OF_TIME };
    }
    if (!(error instanceof ModelError) || error.kind === 'settings') {
      throw error;
    }
    if (error.kind === 'no-native-tools') {
      this.counts.calls++;
      this.counts.malformed++;
    }
    return { status: 'error', text: error.message };
  }
}
