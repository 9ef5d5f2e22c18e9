import { Translation } from '../base/translation';
import { ModelFacts } from './facts';
import { Profile, Protocol } from './profile';

/** Below this many parameters, a model finishes more tasks with code blocks than with tool calls. */
const SMALL_MODEL = 8e9;

export interface ProtocolChoice {
  /** The protocol that a task starts with. */
  protocol: Protocol;
  /** One line for the chat, if Sidecell itself picked another protocol than native. */
  protocolReason?: string;
}

/** The user's choice, or else the protocol that suits what is known about the model. */
export function chooseProtocol(
  profile: Profile,
  facts: ModelFacts,
  trans: Translation
): ProtocolChoice {
  if (profile.protocol !== 'auto') {
    return { protocol: profile.protocol };
  }
  const protocolReason = reasonForBlocks(profile, facts, trans);
  return protocolReason
    ? { protocol: 'blocks', protocolReason }
    : { protocol: 'native' };
}

function reasonForBlocks(
  { model, failedToolTest }: Profile,
  { parameters, callsTools }: ModelFacts,
  trans: Translation
): string | undefined {
  if (parameters && parameters < SMALL_MODEL) {
    return trans.__(
      'This is a small model, so it writes code blocks in place of tool calls.'
    );
  }
  if (callsTools === false) {
    return trans.__(
      'This model has no tool calls on its server, so it writes code blocks instead.'
    );
  }
  return failedToolTest === model
    ? trans.__(
        'This model made no tool call in its test, so it writes code blocks instead.'
      )
    : undefined;
}
