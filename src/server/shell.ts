import { z } from 'zod';
import { Settings } from '../agent/settings';
import { CommandEnd, Interpreter, Shell } from '../workspace/shell';
import { Transcript } from '../base/transcript';
import { Companion } from './companion';
import { asRefusal } from './refusals';

/** One line of the response. With no text and nothing skipped, it is a heartbeat. */
const commandEvent = z.object({
  /** Characters that the companion dropped before `text`. */
  skipped: z.number(),
  text: z.string(),
  end: z
    .object({ exitCode: z.number().nullable(), warning: z.string().optional() })
    .optional()
});

/** Shell commands, through the companion. */
export class ServerShell implements Shell {
  constructor(
    private readonly companion: Companion,
    private readonly notebookPath: () => string,
    private readonly settings: () => Settings
  ) {}

  usesIn(sources: readonly string[]): Promise<(string | null)[]> {
    return this.companion.json(
      z.array(z.string().nullable()),
      'dataflow/shell',
      {
        method: 'POST',
        body: { sources }
      }
    );
  }

  async run(
    command: string,
    onOutput: (soFar: string) => void,
    signal: AbortSignal,
    interpreter?: Interpreter
  ): Promise<CommandEnd> {
    const body = {
      command,
      interpreter,
      notebook: this.notebookPath(),
      timeout: this.settings().commandTimeout
    };
    const response = await this.companion
      .request('outside/command', { method: 'POST', body, signal })
      .catch(asRefusal);
    const transcript = new Transcript();
    for await (const line of linesOf(response, signal)) {
      const { skipped, text, end } = commandEvent.parse(JSON.parse(line));
      if (text) {
        transcript.skip(skipped);
        transcript.add(text);
        onOutput(transcript.toString());
      }
      if (end) {
        const { dropped } = transcript;
        return { ...end, dropped, output: transcript.toString() };
      }
    }
    throw new Error(
      `The connection to the Jupyter server was lost, which ends the command. Check what it had done before you run it again. Its output so far:\n${transcript.toString()}`
    );
  }
}

/** The whole lines of a response, until it ends or breaks off. */
async function* linesOf(
  response: Response,
  signal: AbortSignal
): AsyncGenerator<string> {
  const reader = response.body
    ?.pipeThrough(new TextDecoderStream())
    .getReader();
  let rest = '';
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    signal.throwIfAborted();
    if (!chunk || chunk.done) {
      return;
    }
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop() ?? '';
    yield* lines;
  }
}
