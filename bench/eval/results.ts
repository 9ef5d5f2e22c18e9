import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { parseOutputs, textOf } from '../../src/notebook/output';
import { Arm, ARMS, causeOf } from './options';

const VERSION = 1;

const attempt = z.object({
  status: z.enum(['done', 'stopped', 'error']),
  /** The answer, or why there is none. */
  text: z.string(),
  requests: z.number(),
  input: z.number(),
  output: z.number(),
  calls: z.number(),
  malformed: z.number()
});
/** What an arm made of a question. */
export type Attempt = z.infer<typeof attempt>;

const result = attempt.extend({
  version: z.literal(VERSION),
  /** The model and the limits. Results that differ in them are never added up. */
  conditions: z.string(),
  /** Null if the notebook has no code. */
  verifies: z.boolean().nullable()
});
export type Result = z.infer<typeof result>;

const notebook = z.object({
  cells: z.array(z.object({ outputs: z.array(z.unknown()).optional() }))
});

/** A folder with a file for each finished question of each arm, which is all that resuming needs. */
export class Results {
  constructor(private readonly folder: string) {}

  read(arm: Arm, id: number): Result | undefined {
    const file = this.file(arm, id, 'json');
    try {
      return fs.existsSync(file)
        ? result.parse(JSON.parse(fs.readFileSync(file, 'utf8')))
        : undefined;
    } catch (error) {
      throw new Error(`${file} is not a result: ${causeOf(error)}`);
    }
  }

  /** The text that the cells of a question's notebook show. */
  outputs(arm: Arm, id: number): string[] {
    const json = fs.readFileSync(this.file(arm, id, 'ipynb'), 'utf8');
    return notebook
      .parse(JSON.parse(json))
      .cells.flatMap(cell => parseOutputs(cell.outputs ?? []))
      .map(output =>
        output.output_type === 'stream'
          ? output.text
          : ('data' in output && textOf(output.data['text/plain'])) || ''
      );
  }

  /** The result is written last and whole, so a run that is cut leaves none. */
  write(
    arm: Arm,
    id: number,
    outcome: Omit<Result, 'version'>,
    evidence: { notebook: string; transcript: readonly object[] }
  ): void {
    const file = this.file(arm, id, 'json');
    const lines = evidence.transcript.map(line => `${JSON.stringify(line)}\n`);
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(this.file(arm, id, 'ipynb'), evidence.notebook);
    fs.writeFileSync(this.file(arm, id, 'jsonl'), lines.join(''));
    fs.writeFileSync(
      `${file}.part`,
      JSON.stringify({ version: VERSION, ...outcome }, null, 2)
    );
    fs.renameSync(`${file}.part`, file);
  }

  /** Those of the results so far, if there are any. */
  conditions(): string | undefined {
    const [first] = ARMS.flatMap(arm =>
      this.ids(arm).map(id => this.read(arm, id))
    );
    return first?.conditions;
  }

  private ids(arm: Arm): number[] {
    const folder = join(this.folder, arm);
    return (fs.existsSync(folder) ? fs.readdirSync(folder) : [])
      .filter(name => /^\d+\.json$/.test(name))
      .map(name => parseInt(name));
  }

  private file(arm: Arm, id: number, extension: string): string {
    return join(this.folder, arm, `${id}.${extension}`);
  }
}
