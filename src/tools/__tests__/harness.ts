import { projectWith } from '../../modes/__tests__/projects';
import { Seen } from '../../task/seen';
import { MemoryWorkspace } from '../../workspace/__tests__/memory';
import { english } from '../../base/translation';
import { applyChanges } from '../../workspace/apply';

/** What a tool gets in `code` mode on an empty notebook, unless `parts` says otherwise. */
export function contextWith(parts = {}) {
  const project = projectWith();
  return {
    language: 'python',
    mode: project.modes.find(mode => mode.slug === 'code'),
    project,
    depth: 0,
    workspace: new MemoryWorkspace(),
    seen: new Seen([]),
    budget: 4000,
    vision: false,
    unfinished: new Map(),
    trans: english,
    signal: new AbortController().signal,
    ...parts
  };
}

export function prepare(tool, args, parts = {}) {
  return tool.prepare(tool.schema.parse(args), contextWith(parts));
}

/** Prepares, applies and runs a call, as the dispatcher does once it is approved. */
export async function callTool(tool, args, parts = {}, control = {}) {
  const context = contextWith(parts);
  const proposal = await prepare(tool, args, context);
  await applyChanges(context.workspace, proposal.changes ?? []);
  const result = await proposal.run({
    report: () => {},
    whenFree: async () => undefined,
    willRun: async () => {},
    runMetadata: () => undefined,
    whenSlow: work => work.then(() => undefined),
    ...control
  });
  return { ...result, proposal };
}
