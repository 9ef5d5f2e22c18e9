import {
  failure,
  outsideCall,
  OutsideCall,
  OutsideResult
} from '../../agent/outside/call';
import { messageOf } from '../../base/errors';
import { Companion } from '../../server/companion';
import { ICore } from '../core/token';

/** The sessions for which the panel has been shown. The user may hide it again. */
const greeted = new Set<string>();

/** Fetches a call that waits in the companion, and hands its result back. */
export async function answerCall(
  core: ICore,
  id: string,
  path: string,
  withdrawn: AbortSignal
): Promise<void> {
  const { serverSettings } = core.application.app.serviceManager;
  const companion = new Companion(serverSettings);
  const route = `mcp/calls/${id}`;
  const result = await companion
    .json(outsideCall, route)
    .then(call => resultOf(call, core, path, withdrawn))
    .catch((error: unknown) => failure(messageOf(error)));
  if (!withdrawn.aborted) {
    await companion.request(route, { method: 'PUT', body: result });
  }
}

async function resultOf(
  call: OutsideCall,
  { frame, load }: ICore,
  path: string,
  withdrawn: AbortSignal
): Promise<OutsideResult> {
  const { agent, app, notebooks } = await load();
  await notebooks.open(path);
  const conversation = await agent.conversationOf(path);
  if (notebooks.current === path && !greeted.has(call.agent.session)) {
    greeted.add(call.agent.session);
    await agent.showNotebook(path);
    frame.showWithoutFocus(app.shell);
  }
  return conversation.outside.call(call, withdrawn);
}
