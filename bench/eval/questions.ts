import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { causeOf, Options } from './options';

const FILE_NAME = /^[^/\\]+$/;

const question = z.object({
  id: z.number().int(),
  question: z.string(),
  constraints: z.string(),
  format: z.string(),
  file_name: z.string().regex(FILE_NAME),
  common_answers: z.array(z.tuple([z.string(), z.string()])).min(1)
});
export type Question = z.infer<typeof question>;

export function tableOf(folder: string, { file_name }: Question): string {
  return join(folder, 'tables', file_name);
}

export function readQuestions(folder: string): Question[] {
  const file = join(folder, 'questions.jsonl');
  if (!existsSync(file)) {
    throw new Error(`${folder} has no questions.jsonl.`);
  }
  const ids = new Set<number>();
  const parse = (line: string): Question => {
    const parsed = question.parse(JSON.parse(line));
    if (!existsSync(tableOf(folder, parsed))) {
      throw new Error(`There is no table ${parsed.file_name}.`);
    }
    if (ids.has(parsed.id)) {
      throw new Error(`The id ${parsed.id} is used twice.`);
    }
    ids.add(parsed.id);
    return parsed;
  };
  return readFileSync(file, 'utf8')
    .split('\n')
    .flatMap((line, index) => {
      try {
        return line.trim() ? [parse(line.trim())] : [];
      } catch (error) {
        throw new Error(`${file}, line ${index + 1}: ${causeOf(error)}`);
      }
    });
}

/** A stretch of one shuffled order, so a larger sample extends a smaller one. */
export function sampleOf(
  questions: readonly Question[],
  { seed, skip, sample }: Pick<Options, 'seed' | 'skip' | 'sample'>
): Question[] {
  const key = ({ id }: Question): Buffer =>
    createHash('sha256').update(`${seed}:${id}`).digest();
  return questions
    .toSorted((a, b) => Buffer.compare(key(a), key(b)))
    .slice(skip, skip + sample);
}

/** The one message that every arm is sent. */
export function messageFor(asked: Question): string {
  return [
    `The data is in the file ${asked.file_name}.`,
    asked.question,
    `Constraints: ${asked.constraints}`,
    `Give your final answer in this format: ${asked.format}`
  ].join('\n\n');
}
