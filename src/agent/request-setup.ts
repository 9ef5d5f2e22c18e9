import { Connection } from '../model/connection';
import { ToolSpec } from '../model/model';
import { MCP_SKILL } from '../modes/built-in-skill';
import { DEFAULT_MODE, Mode, rightTo } from '../modes/mode';
import { Project } from '../modes/project';
import { buildPrompt } from '../prompt/prompt';
import { protocols } from '../protocol';
import { ToolProtocol } from '../protocol/protocol';
import { TaskLog } from '../task/log';
import { offeredTools } from '../tools/offer';
import { specOf } from '../tools/spec';
import { Circumstances, Tool } from '../tools/tool';
import { untilAborted } from '../base/abort';
import { SystemInfo } from '../workspace/system-info';
import { Workspace } from '../workspace/workspace';
import { Host, ServerOffer, Terms } from './host';
import { permitted, Policy, rulesSection } from './policy';
import { limited } from './turn-mode';

const COMPACT_BELOW = 16_000;

/** The fixed part of a request: who is asked, what it is told, and what it may call. */
export interface Briefing extends Circumstances {
  connection: Connection;
  protocol: ToolProtocol;
  policy: Policy;
  /** The names of the tools that are switched off. */
  disabled: string[];
  tools: Tool[];
  specs: ToolSpec[];
  sections: { name: string; text: string }[];
  system: string;
}

/** Makes a task's briefings. Project files are read once for each message, so the prompt holds still. */
export class Briefer {
  private project: Promise<Project> | undefined;
  private servers: Promise<(terms: Terms) => ServerOffer> | undefined;

  constructor(
    private readonly host: Host,
    private readonly workspace: Workspace,
    private readonly log: TaskLog,
    private readonly depth: number
  ) {}

  refresh(): void {
    this.project = undefined;
    this.servers = undefined;
  }

  /** The briefing for the mode that the task is in now. */
  async briefing(
    signal: AbortSignal,
    info: SystemInfo = this.log.state.system ?? { kernel: '', language: '' }
  ): Promise<Briefing> {
    const { host, depth } = this;
    this.project ??= host.loadProject(this.workspace);
    const project = await untilAborted(this.project, signal);
    const policy = host.policy();
    const chosen = limited(modeOf(project, this.log.state.mode), this.log);
    const mode = permitted(chosen, policy);
    const settings = host.settings();
    const connection = await untilAborted(
      host.connect(settings.modeProfiles[mode.slug]),
      signal
    );
    const { profile, contextWindow } = connection;
    const compact = profile.compact ?? contextWindow < COMPACT_BELOW;
    const disabled = [
      ...policy.disabledTools,
      ...settings.disabledTools,
      ...(settings.todoList ? [] : ['update_todo_list'])
    ];
    const native = profile.protocol === 'native';
    const mcp = await this.offer(
      mode,
      { native, contextWindow, disabled },
      signal
    );
    const circumstances = {
      ...{ language: info.language, mode, depth },
      project: mcp ? { ...project, builtInSkills: [MCP_SKILL] } : project
    };
    const all = [...host.tools, ...(mcp?.tools ?? [])];
    const tools = offeredTools(all, circumstances, {
      compact,
      disabled
    });
    const protocol = protocols[profile.protocol];
    const specs = tools.map(specOf);
    const sections = buildPrompt({
      mode,
      project: circumstances.project,
      tools: tools.map(tool => tool.name),
      servers: mcp?.servers,
      catalogue: protocol.catalogue(specs),
      system: info,
      compact,
      hideVendor: profile.hideVendor,
      subtask: depth > 0,
      added: [...(host.sections ?? []), rulesSection(policy)]
    });
    const system = sections.map(section => section.text).join('\n\n');
    return {
      ...circumstances,
      connection,
      protocol,
      policy,
      disabled,
      tools,
      specs,
      sections,
      system
    };
  }

  /** Undefined without a server to use. None is started for a mode that may not use it. */
  private async offer(
    mode: Mode,
    terms: Terms,
    signal: AbortSignal
  ): Promise<ServerOffer | undefined> {
    if (!this.host.loadServers || !rightTo(mode, 'mcp')) {
      return undefined;
    }
    this.servers ??= this.host.loadServers(this.workspace, this.log);
    const offer = (await untilAborted(this.servers, signal))(terms);
    // An extension's tool may have taken a name.
    const tools = offer.tools.filter(
      ({ name }) => !this.host.tools.some(tool => tool.name === name)
    );
    return tools.length > 0 ? { ...offer, tools } : undefined;
  }
}

function modeOf({ modes }: Project, slug: string): Mode {
  const mode =
    modes.find(candidate => candidate.slug === slug) ??
    modes.find(candidate => candidate.slug === DEFAULT_MODE);
  if (!mode) {
    throw new Error(`The mode ${DEFAULT_MODE} is missing.`);
  }
  return mode;
}
