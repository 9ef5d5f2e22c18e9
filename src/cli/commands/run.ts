import { z } from 'zod';
import { Agent } from '../../agent/agent';
import { Conversation } from '../../agent/conversation';
import { within } from '../../base/abort';
import { messageOf } from '../../base/errors';
import { exists } from '../../server/notebook-files';
import { effect, TurnEnd } from '../../task/entry';
import { SETTLE_MS } from '../../undo/variables';
import { EXIT, ExitStatus, UsageError } from '../exit';
import { NodeHost } from '../host';
import { Server } from '../server/server';
import { print, say } from '../terminal/output';
import { showProgress } from '../terminal/progress';
import { OpenQuestion, questionText } from '../terminal/questions';
import { followTurn, stopOn, Waiting } from '../turn';
import { verifyNotebook } from '../verdict';

export interface RunOptions {
  approve?: string[];
  continue?: boolean;
  json?: boolean;
  mode?: string;
  profile?: string;
  server?: string;
  verify?: boolean;
}

type Request = RunOptions & { file: string; prompt?: string };

interface Answer {
  taskId: string;
  status: TurnEnd['status'] | Waiting['status'];
  text: string;
}

/** A turn that has stopped by itself is paused, as at the step limit, and the user says whether it goes on. */
const EXITS: Record<Answer['status'], ExitStatus> = {
  done: EXIT.done,
  error: EXIT.failed,
  stopped: EXIT.waits,
  waiting: EXIT.waits
};

/** `sidecell run`. */
export async function run(
  starting: Promise<Server>,
  request: Request,
  stop: AbortSignal
): Promise<ExitStatus> {
  let host: NodeHost | undefined;
  try {
    const server = await starting;
    const path = server.pathOf(request.file);
    const autoApprove = z
      .array(effect)
      .parse(['read', ...(request.approve ?? [])]);
    host = await NodeHost.create(server, { autoApprove });
    await checkChoices(host, path, request);
    await claim(host, path, request.file);
    stop.throwIfAborted();
    const isNew = request.prompt && !(await exists(server.contents, path));
    await (isNew ? host.notebooks.create(path) : host.notebooks.open(path));
    return await report(
      await takeTurn(host, path, request, stop),
      host,
      path,
      request,
      stop
    );
  } catch (error) {
    if (request.json && !(error instanceof UsageError)) {
      const status = stop.aborted ? 'stopped' : 'error';
      print(JSON.stringify({ taskId: '', status, text: messageOf(error) }));
    }
    throw error;
  } finally {
    if (request.server) {
      // A page that has opened the notebook meanwhile has joined its kernel.
      await host?.notebooks.leaveSharedKernels().catch(() => undefined);
    }
    await host?.close();
  }
}

/** Before any file is made, or kernel started. */
async function checkChoices(
  host: NodeHost,
  path: string,
  { mode, profile }: Request
): Promise<void> {
  const { all, problems } = host.profiles;
  if (all.length === 0) {
    const none =
      "No model is set up yet. Add one in the model settings of Sidecell's panel, or set SIDECELL_BASE_URL and SIDECELL_MODEL.";
    throw new Error(problems.join(' ') || none);
  }
  if (profile !== undefined && !profileId(host, profile)) {
    const names = all.map(({ name }) => name).join(', ');
    throw new UsageError(
      `There is no profile "${profile}". The profiles are: ${names}.`
    );
  }
  const { modes, warnings } = await host.loadProject(host.workspace(path));
  warnings.forEach(warning => say(warning));
  const slugs = modes.map(({ slug }) => slug);
  if (mode !== undefined && !slugs.includes(mode)) {
    throw new UsageError(
      `There is no mode "${mode}". The modes are: ${slugs.join(', ')}.`
    );
  }
}

function profileId(
  { profiles: { all } }: NodeHost,
  given: string
): string | undefined {
  return (
    all.find(({ id }) => id === given) ?? all.find(({ name }) => name === given)
  )?.id;
}

/** Takes the notebook for as long as the process lives. */
async function claim(
  { leases }: NodeHost,
  path: string,
  file: string
): Promise<void> {
  const taken = await leases.take(path, 'drive');
  if (typeof taken !== 'function') {
    throw new Error(
      `Sidecell is already at work in ${file}. Try again when that has ended.`
    );
  }
  if (leases.other(path, 'open')) {
    throw new Error(
      `${file} is open in a page. Close it there, or ask Sidecell in that page.`
    );
  }
}

async function takeTurn(
  host: NodeHost,
  path: string,
  request: Request,
  stop: AbortSignal
): Promise<Answer> {
  const { notebooks } = host;
  const agent = new Agent(host);
  const halt = AbortSignal.any([stop, notebooks.failure]);
  showProgress(agent);
  stopOn(halt, agent);
  const conversation = request.continue
    ? await agent.showNotebook(path)
    : agent.newTask(path);
  const end: TurnEnd | Waiting = halt.aborted
    ? { status: 'stopped', text: 'Stopped.' }
    : await followTurn(conversation, begin(conversation, host, request), halt);
  const taskId = conversation.root.log.begun ? conversation.root.id : '';
  try {
    if (stop.aborted) {
      // Interrupted code still has its error to show.
      const { kernel } = await notebooks.open(path);
      await within(kernel.settled(notebooks.failure), SETTLE_MS);
    }
    notebooks.failure.throwIfAborted();
    await notebooks.saved();
  } catch (error) {
    const text = `${messageOf(error)}\nOpen the task in Sidecell's panel to apply the changes that the file lacks.`;
    return { taskId, status: 'error', text };
  }
  const text =
    end.status === 'waiting'
      ? waitingText(end.question, conversation)
      : end.text;
  return { taskId, status: end.status, text };
}

/** A prompt answers an open question. To a call that waits for approval, it says what to do instead. */
function begin(
  conversation: Conversation,
  host: NodeHost,
  { file, mode, profile, prompt }: Request
): Promise<TurnEnd> {
  const { active, log } = conversation.root;
  if (!prompt && !log.begun) {
    throw new UsageError(
      conversation.fault ?? `${file} has no task to continue.`
    );
  }
  if (mode) {
    active.setMode(mode);
  }
  const id = profile && profileId(host, profile);
  if (id) {
    active.pickProfile(id);
  }
  // The model is reached while the kernel starts.
  void active.warmUp();
  const { question } = active.activity;
  if (question?.kind !== 'approval') {
    return prompt ? conversation.send(prompt) : conversation.resume();
  }
  if (prompt) {
    question.answer({ choice: 'reject', reason: prompt });
  } else if (question.effects.length === 0 && !question.caution) {
    // An open question is always asked again, but --approve covers all of this one.
    question.answer({ choice: 'approve' });
  }
  return conversation.resume();
}

function waitingText(question: OpenQuestion, { root }: Conversation): string {
  // A question in the middle of a call, as Verify asks them, does not outlast the process.
  const isMidCall = root.active.log.state.openCalls[0]?.stage === 'started';
  const how =
    isMidCall || (question.kind === 'approval' && question.caution)
      ? 'with --continue in a terminal'
      : question.kind === 'approval'
        ? `with --continue --approve ${question.effects.join()}`
        : 'with --continue and your answer as the prompt';
  return `${questionText(question)}\n\nThis waits for you. Answer in Sidecell's panel, or run the command ${how}.`;
}

async function report(
  answer: Answer,
  host: NodeHost,
  path: string,
  request: Request,
  stop: AbortSignal
): Promise<ExitStatus> {
  const { status, text } = answer;
  if (status !== 'done') {
    say(text);
  } else if (!request.json) {
    print(text);
  }
  const verdict =
    request.verify && status === 'done'
      ? await verifyNotebook(
          await host.notebooks.open(path),
          { name: request.file },
          stop
        )
      : undefined;
  if (verdict) {
    say(verdict.text);
  }
  if (request.json) {
    const verify = verdict && { ok: verdict.ok, cells: verdict.cells };
    print(JSON.stringify({ ...answer, verify }));
  }
  return verdict?.exit ?? EXITS[status];
}
