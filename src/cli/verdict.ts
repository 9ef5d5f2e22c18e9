import { english } from '../base/translation';
import { describeProblem } from '../tools/execute/verify-report';
import type { Effect } from '../verify/guard';
import { isOk, needsFix, Status } from '../verify/report';
import { questionOf, verdictOf } from '../verify/wording';
import { maskText } from '../privacy/secrets';
import { isPrivate } from '../privacy/tag';
import { EXIT, ExitStatus } from './exit';
import { FileNotebook } from './notebook/file-notebook';
import { isInteractive, readLine } from './terminal/input';
import { indented, say } from './terminal/output';

/** How a notebook's verification has ended. */
export interface Verdict {
  ok: boolean;
  cells: { id: string; status: Status }[];
  /** For people: the outcome in one line, and below it each cell that needs a fix. */
  text: string;
  exit: ExitStatus;
}

interface Options {
  /** What the notebook is called in messages. */
  name: string;
  /** Whether cells may have effects outside their kernel, unasked. */
  yes?: boolean;
}

/** Notebooks that are verified together ask one at a time. */
let asking: Promise<unknown> = Promise.resolve();

export async function verifyNotebook(
  notebook: FileNotebook,
  { name, yes }: Options,
  stop: AbortSignal
): Promise<Verdict> {
  let unanswered: string | undefined;
  await notebook.refreshPrivacy();
  const results = await notebook.verifier.run(async effect => {
    const allowed = yes ?? (await consent(name, effect, stop));
    if (allowed === undefined) {
      unanswered = `${eventOf(effect)}\nTo allow it, run: sidecell verify --yes`;
    }
    return allowed ?? false;
  }, stop);
  const problems = results
    .filter(needsFix)
    .map(result =>
      describeProblem(result, notebook, `Cell ${result.position}`)
    );
  const details = [...problems, ...(unanswered ? [unanswered] : [])];
  const ok = isOk(results);
  return {
    ok,
    cells: results.map(({ id, status }) => ({ id, status })),
    text: [
      `${name}: ${verdictOf(results, english).text}`,
      ...details.map(indented)
    ].join('\n'),
    exit: ok
      ? EXIT.done
      : unanswered && problems.length === 0
        ? EXIT.waits
        : EXIT.failed
  };
}

/** Undefined if nobody answers. */
async function consent(
  name: string,
  effect: Effect,
  stop: AbortSignal
): Promise<boolean | undefined> {
  if (!isInteractive()) {
    return undefined;
  }
  const { event, detail, consequence } = questionOf(effect, english);
  const answer = asking.then(() => {
    say([`${name}: ${event}`, detail, consequence].filter(Boolean).join('\n'));
    return readLine('Allow it? [y/N]', stop);
  });
  asking = answer;
  const line = await answer;
  return line === undefined ? undefined : /^y(es)?$/i.test(line);
}

/** This may end in the log of a CI job, so it does not say what a private cell has reached for. */
function eventOf(effect: Effect): string {
  const { event, detail } = questionOf(effect, english);
  return effect.cell && isPrivate(effect.cell)
    ? event
    : `${event} ${maskText(detail)}`.trim();
}
