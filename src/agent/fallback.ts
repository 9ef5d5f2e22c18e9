import { isObject, parseJson } from '../base/json';
import { TaskEntry } from '../task/entry';
import { RequestSetup } from './request-setup';
import { TurnContext } from './turn-context';

const FAILED_TRIES = 2;

/** Goes over to code blocks for the rest of the task, unless the user has chosen the protocol. */
export function fallBackToBlocks(
  { host, log }: TurnContext,
  { connection: { profile }, protocolName }: RequestSetup
): boolean {
  if (profile.protocol !== 'auto' || protocolName !== 'native') {
    return false;
  }
  log.add({ type: 'fell-back', model: profile.model });
  const text = host.trans.__(
    'Tool calls do not work with this model, so it writes code blocks instead.'
  );
  log.add({ type: 'notice', text });
  return true;
}

/** Whether the model has tried to act more than once, and has not made one call that can be read. */
export function cannotCall(entries: readonly TaskEntry[]): boolean {
  const calls = entries.flatMap(it => (it.type === 'reply' ? it.calls : []));
  const described = entries.filter(
    entry => entry.type === 'reminder' && entry.about === 'call'
  );
  return (
    calls.length + described.length >= FAILED_TRIES &&
    calls.every(
      call => call.fault || !isObject(parseJson(call.arguments || '{}'))
    )
  );
}
