import { ARMS } from './options';
import { Question } from './questions';
import { Result, Results } from './results';
import { isInvented, isRight } from './score';

type Scored = Result & { right: boolean; invented: boolean };

const Z_95 = 1.96;

const COLUMNS: Record<string, (all: Scored[]) => string> = {
  Right: all => {
    const right = sum(all, each => Number(each.right));
    return `${right} of ${all.length} (${percent(right / all.length)})`;
  },
  '95% interval': all =>
    wilson(all.filter(each => each.right).length, all.length)
      .map(percent)
      .join(' to '),
  'No answer': all => String(all.filter(each => each.status !== 'done').length),
  Invented: all => String(all.filter(each => each.invented).length),
  'No code': all => String(all.filter(each => each.verifies === null).length),
  Requests: all => mean(all, each => each.requests, 1),
  'Tokens in': all => mean(all, each => each.input),
  'Tokens out': all => mean(all, each => each.output),
  'Malformed calls': all =>
    `${sum(all, each => each.malformed)} of ${sum(all, each => each.calls)}`,
  'Notebooks that verify': all =>
    `${all.filter(each => each.verifies).length} of ${all.filter(each => each.verifies !== null).length}`
};

function scored(result: Result, question: Question, outputs: string[]): Scored {
  const right =
    result.status === 'done' && isRight(result.text, question.common_answers);
  return { ...result, right, invented: isInvented(result.text, outputs) };
}

/** A Markdown table, with a row for each arm that has results for these questions. */
export function report(
  questions: readonly Question[],
  results: Results
): string {
  const rows = ARMS.flatMap(arm => {
    const all = questions.flatMap(question => {
      const result = results.read(arm, question.id);
      return result
        ? [scored(result, question, results.outputs(arm, question.id))]
        : [];
    });
    const cells = Object.values(COLUMNS).map(column => column(all));
    return all.length > 0 ? [[arm, ...cells]] : [];
  });
  if (rows.length === 0) {
    return 'No question has a result yet.';
  }
  const head = ['Arm', ...Object.keys(COLUMNS)];
  const lines = [head, head.map(() => '---'), ...rows].map(row => {
    const width = (column: number): number =>
      Math.max(...[head, ...rows].map(other => other[column]?.length ?? 0));
    return `| ${row.map((cell, column) => cell.padEnd(width(column))).join(' | ')} |`;
  });
  return [
    `${results.conditions()}. Requests and tokens are means for a question.\n`,
    ...lines
  ].join('\n');
}

/** Wilson's score interval, which holds up in small samples. */
function wilson(right: number, total: number): number[] {
  const square = Z_95 ** 2;
  const spread =
    Z_95 * Math.sqrt((right * (total - right)) / total + square / 4);
  return [-spread, spread].map(
    offset => (right + square / 2 + offset) / (total + square)
  );
}

function sum(all: Scored[], value: (each: Scored) => number): number {
  return all.reduce((total, each) => total + value(each), 0);
}

function mean(
  all: Scored[],
  value: (each: Scored) => number,
  decimals = 0
): string {
  return (sum(all, value) / all.length).toLocaleString('en', {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals
  });
}

function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}
