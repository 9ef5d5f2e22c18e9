import { untilAborted } from '../../base/abort';
import { DEFAULT_MODE, Mode } from '../../modes/mode';
import { Project } from '../../modes/project';
import { newId } from '../../notebook/cell-ids';
import { maskSecrets } from '../../privacy/secrets';
import { EntryOf, TaskEntry } from '../../task/entry';
import { TaskLog } from '../../task/log';
import { offeredTools } from '../../tools/offer';
import { BOUND_TOOLS } from '../../tools/outside';
import { closeOpenCalls } from '../calls/close';
import { answerOpenCalls } from '../calls/dispatch';
import { permissionsOf } from '../permissions';
import { permitted } from '../policy';
import { CallSetup } from '../request-setup';
import { TurnContext } from '../turn-context';
import { OutsideCall, OutsideResult } from './call';

/** The agent's model is unknown. This window gives the longest results, and a short overview. */
const READER = { contextWindow: 16_000, vision: true };

/** Takes a call through the pipeline. The result comes with what is new in the notebook. */
export async function answerOutsideCall(
  call: OutsideCall,
  turn: TurnContext
): Promise<OutsideResult> {
  const { host, log, signal, watcher, workspace } = turn;
  const [project, info] = await Promise.all([
    untilAborted(host.loadProject(workspace), signal),
    watcher.systemInfo(signal)
  ]);
  if (info !== log.state.system) {
    log.add({ type: 'system', info });
  }
  const start = log.length;
  logCall(call, log);
  try {
    await answerOpenCalls({
      ...turn,
      callSetup: () => Promise.resolve(setupFor(project, turn))
    });
    await watcher.observe(READER, signal);
  } catch (error) {
    closeOpenCalls(log);
    if (!signal.aborted) {
      throw error;
    }
  }
  return resultIn(log.everything.slice(start), log);
}

/** The setup for an outside agent's calls, in the mode that the task is in now. */
export async function outsideSetup(turn: TurnContext): Promise<CallSetup> {
  const { host, signal, workspace } = turn;
  return setupFor(
    await untilAborted(host.loadProject(workspace), signal),
    turn
  );
}

function logCall(call: OutsideCall, log: TaskLog): void {
  const { agent, name } = call;
  log.add({
    type: 'reply',
    text: '',
    model: agent.name,
    calls: [{ id: newId(9), name, arguments: JSON.stringify(call.arguments) }]
  });
}

function setupFor(project: Project, turn: TurnContext): CallSetup {
  const { depth, host, log } = turn;
  const { mode: chosen, policy, disabled } = permissionsOf(log, project, host);
  const mode = permitted(withStatistics(chosen), policy);
  const language = log.state.system?.language ?? '';
  const conditions = { depth, language, mode, project };
  const tools = offeredTools(
    host.tools.filter(({ name }) => BOUND_TOOLS.includes(name)),
    conditions,
    { compact: false, disabled }
  );
  return {
    ...conditions,
    connection: READER,
    protocolName: 'native',
    policy,
    disabled,
    tools
  };
}

/** The default mode lacks that group only to keep its prompt short, and this agent cannot switch modes. */
function withStatistics(mode: Mode): Mode {
  return mode.slug === DEFAULT_MODE && mode.source === 'built-in'
    ? { ...mode, groups: [...mode.groups, { name: 'statistics' }] }
    : mode;
}

async function resultIn(
  entries: readonly TaskEntry[],
  log: TaskLog
): Promise<OutsideResult> {
  const told = entries.filter(
    (entry): entry is EntryOf<'tool-ended' | 'observed'> =>
      entry.type === 'tool-ended' || entry.type === 'observed'
  );
  const end = told.find(entry => entry.type === 'tool-ended');
  const images = (end?.images ?? []).map(async ({ hash, mimeType }) => ({
    base64: await log.getBlob(hash),
    mimeType
  }));
  return {
    failed: end?.status !== 'ok' && end?.status !== 'unfinished',
    texts: told.map(({ text }) => maskSecrets(text)),
    images: await Promise.all(images)
  };
}
