import { agent, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
import { setUp } from '../../agent/__tests__/bench';
import { OutsideAgents } from '../outside-agents';

const AGENT = { id: 'a', provider: 'agent', model: 'scripted' };

/** The core's bench with an ACP agent in memory. Each function of its script answers one prompt. */
export function setUpAgent({ confined = true, ...options } = {}) {
  const profiles = { all: [AGENT, { id: 'm' }], defaultId: 'a' };
  const bench = setUp({ cells: ['x = 1'], profiles, ...options });
  const script = [];
  const prompts = [];
  const processes = [];
  const server = { name: 'sidecell_task', command: 'x', args: [], env: [] };
  const link = {
    describe: async id => ({
      id,
      name: 'Scripted',
      confined,
      login: 'scripted login',
      folder: '/empty',
      meta: {},
      server
    }),
    open(_, session, receive) {
      const input = new TransformStream();
      const writer = input.writable.getWriter();
      const process = { receive, session, ended: false };
      let cancel = () => {};
      processes.push(process);
      agent({ name: 'scripted' })
        .onRequest('initialize', () => ({ protocolVersion: PROTOCOL_VERSION }))
        .onRequest('session/new', () => ({ sessionId: 's' }))
        .onNotification('session/cancel', () => cancel())
        .onRequest('session/prompt', async ({ params, client }) => {
          prompts.push(params.prompt.map(block => block.text).join('\n'));
          const cancelled = new Promise(resolve => {
            cancel = () => resolve('cancelled');
          });
          const acts = { ...actsOf(bench, client, session), cancelled };
          return { stopReason: (await script.shift()(acts)) ?? 'end_turn' };
        })
        .connect({
          readable: input.readable,
          writable: new WritableStream({
            write: it => receive({ type: 'message', text: JSON.stringify(it) })
          })
        });
      return {
        send: ({ message }) => void writer.write(message),
        close: () => void (process.ended = true)
      };
    }
  };
  const agents = new OutsideAgents(link, bench.open);
  bench.host.promptAgent = (id, turn) => agents.prompt(id, turn);
  return { ...bench, script, prompts, processes };
}

function actsOf(bench, client, session) {
  const sessionId = 's';
  const update = (sessionUpdate, fields) =>
    client.notify('session/update', {
      sessionId,
      update: { sessionUpdate, ...fields }
    });
  const acts = {
    update,
    say: text =>
      update('agent_message_chunk', { content: { type: 'text', text } }),
    async ask(toolCall) {
      const options = ['allow_always', 'allow_once', 'reject_once'].map(
        kind => ({ kind, name: kind, optionId: kind })
      );
      const { outcome } = await client.request('session/request_permission', {
        sessionId,
        toolCall,
        options
      });
      return outcome.optionId ?? outcome.outcome;
    },
    /** A call as `sidecell mcp` would bring it. */
    async call(name, args) {
      const toolCall = { toolCallId: name, title: `sidecell_task_${name}` };
      await update('tool_call', toolCall);
      await acts.ask(toolCall);
      const { outside } = await bench.open();
      const result = await outside.call(
        { agent: { name: 'Scripted', session }, name, arguments: args },
        new AbortController().signal
      );
      await update('tool_call_update', { ...toolCall, status: 'completed' });
      return result;
    }
  };
  return acts;
}
