import type { ContentBlock } from '@agentclientprotocol/sdk';
import { SHELL_TOOL } from '../agent/permissions';
import { rulesText } from '../agent/policy';
import { CallSetup } from '../agent/request-setup';
import { TurnContext } from '../agent/turn-context';
import { cutMiddle } from '../base/budget';
import { maskSecrets } from '../privacy/secrets';
import { PromptContext } from '../prompt/context';
import * as sections from '../prompt/sections';
import { render } from '../prompt/template';
import { StoredMessage } from '../task/history';
import { AgentFacts } from './agent';
import briefingProse from './briefing.md';

const TRANSCRIPT_TOKENS = 24_000;

const SECTIONS = [
  sections.formatting,
  sections.guidelines,
  sections.rules,
  sections.systemInformation,
  sections.customInstructions
];

/** What stands in for the system prompt, which is the agent's own. */
export function briefingFor(
  { server }: AgentFacts,
  { disabled, mode, policy, project, tools }: CallSetup,
  { host, log, workspace }: TurnContext
): string {
  const context: PromptContext = {
    mode,
    project,
    tools: tools.map(({ name }) => name),
    catalogue: '',
    system: log.state.system ?? { kernel: '', language: '' },
    compact: false,
    hideVendor: false,
    noShell: disabled.includes(SHELL_TOOL),
    subtask: false
  };
  const place = render(briefingProse, {
    notebook: workspace.path,
    server: server.name,
    mode: mode.name
  });
  const added = (host.sections ?? []).map(({ text }) => text);
  const parts = [
    mode.roleDefinition,
    place,
    ...[...SECTIONS, ...added].map(section => section(context)),
    rulesText(policy)
  ];
  const text = parts.map(part => part.trim()).filter(Boolean);
  return `<instructions>\n${text.join('\n\n')}\n</instructions>`;
}

/** How many messages there are before those that still await an answer. */
export function answeredCount(messages: readonly StoredMessage[]): number {
  return messages.findLastIndex(({ role }) => role !== 'user') + 1;
}

/** The prompt for messages that a session has not had. Those that are answered become a transcript. */
export async function promptFor(
  briefing: string | undefined,
  messages: readonly StoredMessage[],
  { host, log }: TurnContext
): Promise<ContentBlock[]> {
  const answered = answeredCount(messages);
  const open = messages.slice(answered);
  const texts = [
    briefing,
    transcriptOf(messages.slice(0, answered)),
    ...open.map(({ text }) => text)
  ];
  const text = maskSecrets(
    await host.redact(texts.filter(Boolean).join('\n\n'))
  );
  const images = open
    .flatMap(message => (message.role === 'user' ? message.images : []))
    .map(async ({ hash, mimeType }) => ({
      type: 'image' as const,
      data: await log.getBlob(hash),
      mimeType
    }));
  return [{ type: 'text', text }, ...(await Promise.all(images))];
}

function transcriptOf(messages: readonly StoredMessage[]): string {
  const parts = messages.map(message => {
    const calls = message.role === 'assistant' ? message.calls : [];
    const text = [
      message.text,
      ...calls.map(call => `${call.name}(${call.arguments})`)
    ];
    // What a cell prints must not be able to pass for the user's words.
    const inert = text
      .join('\n')
      .trim()
      .replace(/<(?=\/?(user|assistant|tool|earlier_conversation)>)/gi, '<\\');
    return `<${message.role}>\n${inert}\n</${message.role}>`;
  });
  return parts.length === 0
    ? ''
    : `<earlier_conversation>\n${cutMiddle(parts.join('\n'), TRANSCRIPT_TOKENS)}\n</earlier_conversation>`;
}
