import schema from '../../../schema/plugin.json';
import { projectWith } from '../../modes/__tests__/projects';
import { MemoryStore } from '../../task/__tests__/memory-store';
import { TOOLS } from '../../tools';
import { MemoryWorkspace } from '../../workspace/__tests__/memory';
import { english } from '../../base/translation';
import { Stash } from '../../base/stash';
import { Agent } from '../agent';
import { NO_POLICY } from '../policy';
import { ScriptedModel } from './scripted-model';

const EVERYTHING = ['read', 'edit', 'execute', 'external', 'mcp', 'delegate'];
export const NEVER = new Promise(() => {});

const DEFAULTS = Object.fromEntries(
  Object.entries(schema.properties).map(([key, setting]) => [
    key,
    setting.default
  ])
);

const models = [];

afterEach(() => {
  expect(models.splice(0).flatMap(model => model.violations)).toEqual([]);
});

/** An agent with a scripted model, on a workspace and a store in memory. It approves everything unless told. */
export function setUp({
  cells = [],
  workspace = new MemoryWorkspace(cells),
  store = new MemoryStore(),
  tab = new Map(),
  settings: given = {},
  policy = {},
  profile: profileParts = {},
  project = projectWith(),
  profiles = { all: [], defaultId: undefined },
  contextWindow = 128_000,
  vision = false
} = {}) {
  const model = new ScriptedModel(contextWindow);
  models.push(model);
  const settings = { ...DEFAULTS, autoApprove: EVERYTHING, ...given };
  const profile = {
    model: 'scripted',
    protocol: 'native',
    compact: false,
    hideVendor: false,
    ...profileParts
  };
  const connected = [];
  const records = [];
  const host = {
    store,
    leases: store.register.connect(),
    stash: new Stash(
      () => ({
        getItem: key => tab.get(key),
        setItem: (key, value) => tab.set(key, value),
        removeItem: key => tab.delete(key)
      }),
      '/'
    ),
    tools: TOOLS,
    trans: english,
    profiles,
    settings: () => settings,
    policy: () => ({ ...NO_POLICY, ...policy }),
    workspace: () => workspace,
    open: async () => {},
    connect: async id => {
      connected.push(id);
      return {
        profile,
        protocol: profile.protocol,
        model,
        contextWindow,
        vision,
        body: request => request
      };
    },
    loadProject: async () => project,
    redact: async text => text.replaceAll('sk-canary', '[key]'),
    record: line => records.push(line)
  };
  const agent = new Agent(host);
  const open = () => agent.showNotebook(workspace.path);
  const bench = {
    agent,
    connected,
    host,
    model,
    open,
    profile,
    records,
    settings,
    store,
    workspace,
    notebook: workspace.own,
    kernel: workspace.kernel,
    async ask(text, mode?) {
      const conversation = await open();
      if (mode) {
        conversation.root.active.setMode(mode);
      }
      return conversation.send(text);
    },
    /** Resolves with the first truthy value of `test`, tried on each change. */
    until: test =>
      new Promise(resolve => {
        const check = () => {
          const value = agent.shown && test(agent.shown.root.active);
          if (value) {
            stop();
            resolve(value);
          }
        };
        const stop = agent.subscribe(check);
        check();
      }),
    question: () => bench.until(task => task.activity.question),
    entries: (type, task = agent.shown.root) =>
      task.log.entries.filter(entry => entry.type === type),
    results: (task?) => bench.entries('tool-ended', task),
    statuses: (task?) => bench.results(task).map(result => result.status),
    /** Another page on the same notebook, with what has been stored so far. */
    async reload(parts = {}) {
      await Promise.all(agent.shown.root.tree.map(task => task.log.saved()));
      return setUp({
        workspace,
        store: store.cutAt(),
        tab: new Map(tab),
        settings: given,
        contextWindow,
        ...parts
      });
    }
  };
  return bench;
}
