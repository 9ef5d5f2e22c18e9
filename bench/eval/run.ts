import { join } from 'node:path';
import { SessionAPI } from '@jupyterlab/services';
import { test as base } from '@playwright/test';
import { JupyterServer } from '../../ui-tests/harness/server';
import { askAgent } from './agent';
import { BareLoop } from './bare';
import { clear, startBeside, verify } from './notebook';
import { Arm, givenOptions } from './options';
import {
  chooseProfile,
  modelVariables,
  profilesOf,
  settingsOf
} from './profile';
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

const SETTINGS =
  'lab/user-settings/jupyterlab-sidecell/plugin.jupyterlab-settings';

// JupyterLab's client tells of each connection.
console.debug = () => undefined;

// As a fixture, the server is also stopped after Ctrl+C.
const test = base.extend<{ server: JupyterServer }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  server: async ({}, use) => {
    const server = await JupyterServer.start({ env: modelVariables(profile) });
    await use(server);
    await server.stop();
  }
});

for (const arm of options.arms) {
  test(arm, async ({ server }) => {
    server.write(join(server.configDir, SETTINGS), { maxSteps: steps });
    await chooseProfile(server, profile, arm === 'bare' ? 'native' : arm);
    const conditions = await conditionsOn(server);
    for (const question of questions) {
      if (!results.read(arm, question.id)) {
        const notebook = `question-${question.id}.ipynb`;
        await tryQuestion(arm, question, conditions, { server, notebook });
      }
    }
  });
}

async function conditionsOn(server: JupyterServer): Promise<string> {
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
  const { id, kernel } = await startBeside(tableOf(folder, question), desk);
  if (!kernel) {
    throw new Error('The server has started no kernel.');
  }
  const message = messageFor(question);
  const { attempt, transcript } = await ask({
    ...desk,
    kernel,
    message,
    steps,
    signal: timeLimit()
  });
  await SessionAPI.shutdownSession(id, settingsOf(desk.server));
  const verifies = await verify(desk, timeLimit());
  const notebook = clear(desk);
  const result = { ...attempt, conditions, verifies };
  results.write(arm, question.id, result, { notebook, transcript });
  const verdict = isRight(attempt.text, question.common_answers)
    ? 'Right.'
    : 'Wrong.';
  console.log(
    `${arm} ${question.id}: ${attempt.status === 'done' ? verdict : attempt.text} Requests: ${attempt.requests}. Verifies: ${verifies ?? 'no code'}.`
  );
}
