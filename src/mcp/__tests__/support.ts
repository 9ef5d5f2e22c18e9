import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { createInterface } from 'node:readline';
import { setUp } from '../../agent/__tests__/bench';
import { Servers } from '../servers';
import { Toolbox } from '../toolbox';

/*
 * A way to a server is a function that takes the receiver of frames and gives a channel. These stand
 * in for the companion's side, which has tests of its own.
 */

const endings = [];
afterEach(() => endings.splice(0).forEach(end => end()));

/** Emits each line that a process logs. */
export const logged = new EventEmitter();

function start(args, onLog) {
  const child = spawn(process.execPath, args);
  endings.push(() => child.kill());
  child.stdin.on('error', () => {});
  createInterface(child.stderr).on('line', line => {
    onLog(line);
    logged.emit(line);
  });
  return child;
}

export const piped =
  (...args) =>
  receive => {
    const child = start(args, line => receive({ type: 'log', lines: [line] }));
    createInterface(child.stdout).on('line', text =>
      receive({ type: 'message', text })
    );
    return {
      send: ({ message }) => child.stdin.write(`${JSON.stringify(message)}\n`),
      close: () => child.kill()
    };
  };

/** Starts a script that prints its port. */
export async function served(...args) {
  const ports = new EventEmitter();
  start(args, line => ports.emit(...line.split(' '))).stdout.resume();
  const [port] = await once(ports, 'port');
  const way = receive => {
    const stops = new Map();
    const relay = async ({ id, ...init }) => {
      const { signal } = stops.set(id, new AbortController()).get(id);
      const url = `http://127.0.0.1:${port}/mcp`;
      const { status, headers, body } = await fetch(url, { ...init, signal });
      receive({
        type: 'response',
        id,
        status,
        headers: Object.fromEntries(headers)
      });
      for await (const text of body?.pipeThrough(new TextDecoderStream()) ??
        []) {
        receive({ type: 'body', id, text });
      }
    };
    return {
      send: ({ type, ...frame }) =>
        type === 'abort'
          ? stops.get(frame.id).abort()
          : relay(frame)
              .then(() => null, String)
              .then(fault => receive({ type: 'end', id: frame.id, fault })),
      close: () => stops.forEach(stop => stop.abort())
    };
  };
  return Object.assign(way, { transport: 'http' });
}

export const says = text => ({ content: [{ type: 'text', text }] });

/** An older server in memory. `methods` answer by name; one that gives nothing stays silent. */
export function scripted(tools, methods = {}) {
  const server = Object.assign(
    receive => {
      server.starts++;
      server.running = true;
      server.receive = receive;
      return {
        send: ({ message }) => void answer(message),
        close: () => (server.running = false)
      };
    },
    {
      starts: 0,
      running: false,
      receive: undefined,
      heard: [],
      tell: message =>
        server.receive({
          type: 'message',
          text: JSON.stringify({ jsonrpc: '2.0', ...message })
        })
    }
  );
  const all = {
    initialize: () => ({
      protocolVersion: '2025-06-18',
      capabilities: { tools: { listChanged: true } },
      serverInfo: { name: 'scripted', version: '1' }
    }),
    'tools/list': () => ({ tools }),
    'tools/call': params =>
      says(JSON.stringify([params.name, params.arguments])),
    ...methods
  };
  async function answer({ id, method, params }) {
    server.heard.push(method);
    try {
      const result = await all[method]?.(params);
      if (result) {
        server.tell({ id, result });
      }
    } catch ({ message }) {
      server.tell({ id, error: { code: -32603, message } });
    }
  }
  return server;
}

/** An agent whose notebook has these servers. `entries` adds to their entries, by name. */
export function setUpWith(ways, { entries = {}, ...options } = {}) {
  const bench = setUp(options);
  const entryOf = ([name, { transport = 'stdio' }]) => ({
    name,
    id: name,
    revision: '1',
    transport,
    timeout: 60,
    enabled: true,
    rules: [],
    ...entries[name]
  });
  const servers = new Servers({
    list: async () => ({
      files: [],
      servers: Object.entries(ways).map(entryOf)
    }),
    openChannel: (_, { name }, receive) => ways[name](receive)
  });
  const toolbox = new Toolbox(servers);
  const all = () => servers.setupOf(bench.workspace.path)?.servers ?? [];
  bench.host.loadServers = (workspace, task) => toolbox.load(workspace, task);
  endings.unshift(() => all().forEach(server => server.stop()));
  return {
    ...bench,
    servers,
    server: name => all().find(({ entry }) => entry.name === name),
    texts: () => bench.results().map(({ text }) => text),
    toolNames: (index = -1) =>
      bench.model.requests.at(index).tools.map(({ name }) => name),
    /** Resolves once `test` holds, tried on each change of a server. */
    when: test =>
      new Promise<void>(resolve => {
        const check = () => test() && resolve();
        servers.subscribe(check);
        check();
      })
  };
}
