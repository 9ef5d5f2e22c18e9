import { test as base } from '../../ui-tests/fixtures';
import { askAgent } from './agent';
import { BareLoop } from './bare';
import { close, openBeside, verify } from './notebook';
import { Arm, givenOptions } from './options';
import { chooseProfile, modelVariables, profilesOf } from './profile';
import {
  messageFor,
  Question,
  readQuestions,
  sampleOf,
  tableOf
} from './questions';
import { Results } from './results';
import { isRight } from './score';
import { Desk } from './trial';

const options = givenOptions();
const { folder, steps, minutes, profile } = options;
const questions = sampleOf(readQuestions(folder), options);
const results = new Results(options.out);

for (const arm of options.arms) {
  const test = base.extend({
    // The profile is chosen before the page loads.
    server: async ({ server }, use) => {
      await chooseProfile(server, profile, arm === 'bare' ? 'native' : arm);
      await use(server);
    }
  });
  test.use({
    setup: { env: modelVariables(profile) },
    settings: {
      autoApprove: ['read', 'edit', 'execute', 'delegate'],
      maxSteps: steps,
      cellTimeout: 0
    }
  });
  test(arm, async ({ page, server, sidecell }) => {
    const conditions = await conditionsOn(server);
    for (const question of questions) {
      if (!results.read(arm, question.id)) {
        const notebook = `question-${question.id}.ipynb`;
        await tryQuestion(arm, question, conditions, {
          page,
          server,
          sidecell,
          notebook
        });
      }
    }
  });
}

async function conditionsOn(server: Desk['server']): Promise<string> {
  const { profile, contextWindow } = await profilesOf(server).connect();
  const now = [
    `${profile.model} with a window of ${contextWindow} tokens`,
    profile.reasoningEffort && `reasoning effort ${profile.reasoningEffort}`,
    profile.maxOutput && `${profile.maxOutput} tokens a reply`,
    `${steps} steps and ${minutes} minutes a question`
  ]
    .filter(Boolean)
    .join(', ');
  const before = results.conditions() ?? now;
  if (before !== now) {
    throw new Error(
      `${options.out} has results for ${before}, and not for ${now}. Name another folder with --out.`
    );
  }
  return now;
}

async function tryQuestion(
  arm: Arm,
  question: Question,
  conditions: string,
  desk: Desk
): Promise<void> {
  const timeLimit = (): AbortSignal =>
    AbortSignal.timeout(Math.ceil(minutes * 60_000));
  const ask = arm === 'bare' ? BareLoop.ask : askAgent;
  await openBeside(tableOf(folder, question), desk);
  const message = messageFor(question);
  const { attempt, transcript } = await ask({
    ...desk,
    message,
    steps,
    signal: timeLimit()
  });
  const verifies = await verify(desk, timeLimit());
  const notebook = await close(desk);
  const result = { ...attempt, conditions, verifies };
  results.write(arm, question.id, result, { notebook, transcript });
  const verdict = isRight(attempt.text, question.common_answers)
    ? 'Right.'
    : 'Wrong.';
  console.log(
    `${arm} ${question.id}: ${attempt.status === 'done' ? verdict : attempt.text} Requests: ${attempt.requests}. Verifies: ${verifies ?? 'no code'}.`
  );
}
