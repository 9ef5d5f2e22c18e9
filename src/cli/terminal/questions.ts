import { Decision, Question } from '../../agent/activity';
import { callText } from './call-text';
import { readLine } from './input';
import { say } from './output';

/** A question that only the user can answer. */
export type OpenQuestion = Exclude<Question, { kind: 'slow' }>;

/** What is asked, with all that is needed to answer it. */
export function questionText(question: OpenQuestion): string {
  if (question.kind === 'followup') {
    const choices = question.suggestions.map(
      (text, at) => `  ${at + 1}. ${text}`
    );
    return [question.text, ...choices].join('\n');
  }
  const { amendment, caution } = question;
  return [callText(amendment.view), caution].filter(Boolean).join('\n');
}

/** Asks in the terminal. Resolves with false if no answer came. */
export async function askUser(
  question: OpenQuestion,
  signal: AbortSignal
): Promise<boolean> {
  say(`\n${questionText(question)}`);
  if (question.kind === 'followup') {
    const line = await readAnswer('Your answer, or its number:', signal);
    if (line) {
      question.answer(question.suggestions[Number(line) - 1] ?? line);
    }
    return line !== undefined;
  }
  if (question.realCode) {
    say(`With its private cells:\n${question.realCode}`);
  }
  const always = question.caution
    ? ''
    : ` [a]llow ${question.effects.join(' and ')} for this task,`;
  const line = await readAnswer(
    `Approve? [y]es,${always} [n]o, or say what to do instead:`,
    signal
  );
  if (line) {
    question.answer(decisionOf(line, Boolean(always)));
  }
  return line !== undefined;
}

/** Enter alone decides nothing, since it may have been pressed before the question came. */
async function readAnswer(
  prompt: string,
  signal: AbortSignal
): Promise<string | undefined> {
  const line = await readLine(prompt, signal);
  return line === '' ? readAnswer(prompt, signal) : line;
}

function decisionOf(line: string, mayAllow: boolean): Decision {
  if (/^y(es)?$/i.test(line)) {
    return { choice: 'approve' };
  }
  if (/^a(llow)?$/i.test(line)) {
    return { choice: mayAllow ? 'allow-for-task' : 'approve' };
  }
  return { choice: 'reject', reason: /^no?$/i.test(line) ? '' : line };
}
