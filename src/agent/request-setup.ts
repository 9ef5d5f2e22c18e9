import { Connection } from '../model/connection';
import { ToolSpec } from '../model/model';
import { Protocol } from '../model/profile';
import { MCP_SKILL } from '../modes/built-in-skill';
import { Mode, rightTo } from '../modes/mode';
import { Project } from '../modes/project';
import { buildPrompt } from '../prompt/prompt';
import { protocolNamed } from '../protocol';
import { ToolProtocol } from '../protocol/protocol';
import { TaskLog } from '../task/log';
import { offeredTools } from '../tools/offer';
import { specOf } from '../tools/spec';
import { ToolConditions, Tool } from '../tools/tool';
import { untilAborted } from '../base/abort';
import { SystemInfo } from '../workspace/system-info';
import { Workspace } from '../workspace/workspace';
import { Host, OfferOfServers, OfferOptions, ServerOffer } from './host';
import { Permissions, permissionsOf, SHELL_TOOL } from './permissions';
import { rulesSection } from './policy';
import { profileIdFor } from './task-profile';

const COMPACT_BELOW = 16_000;

/** What the pipeline needs to answer a call: what may be called, and who reads the result. */
export interface CallSetup extends ToolConditions, Permissions {
  connection: Pick<Connection, 'contextWindow' | 'vision'>;
  protocolName: Protocol;
  tools: Tool[];
}

/** The fixed part of a request: who is asked, what it is told, and what it may call. */
export interface RequestSetup extends CallSetup {
  connection: Connection;
  protocol: ToolProtocol;
  specs: ToolSpec[];
  sections: { name: string; text: string }[];
  system: string;
}

/** Whether a model gets the short prompt and the few tools. */
export function isCompact({ profile, contextWindow }: Connection): boolean {
  return profile.compact ?? contextWindow < COMPACT_BELOW;
}

/** Makes a task's request setups. Project files are read once for each message, so the prompt holds still. */
export class RequestSetupBuilder {
  private project: Promise<Project> | undefined;
  private servers: OfferOfServers | undefined;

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

  /** The list of MCP servers is read meanwhile, since most modes need it next. */
  loadProject(signal: AbortSignal): Promise<Project> {
    const { host, log, workspace } = this;
    this.project ??= host.loadProject(workspace);
    if (!host.policy().disabledGroups.includes('mcp')) {
      this.servers ??= host.loadServers?.(workspace, log);
    }
    return untilAborted(this.project, signal);
  }

  /** The setup for the mode that the task is in now. */
  async build(
    signal: AbortSignal,
    info: SystemInfo = this.log.state.system ?? { kernel: '', language: '' }
  ): Promise<RequestSetup> {
    const { host, depth } = this;
    const project = await this.loadProject(signal);
    const { mode, policy, disabled } = permissionsOf(this.log, project, host);
    const connection = await untilAborted(
      host.connect(profileIdFor(this.log, host)),
      signal
    );
    const { profile, contextWindow } = connection;
    const fellBack =
      profile.protocol === 'auto' && this.log.state.fellBack === profile.model;
    const protocolName = fellBack ? 'blocks' : connection.protocol;
    const codeBlocks = protocolName === 'blocks';
    const compact = isCompact(connection);
    const native = protocolName === 'native';
    const mcp = codeBlocks
      ? undefined
      : await this.offer(mode, { native, contextWindow, disabled }, signal);
    const conditions = {
      language: info.language,
      mode,
      depth,
      project: mcp ? { ...project, builtInSkills: [MCP_SKILL] } : project
    };
    const all = [...host.tools, ...(mcp?.tools ?? [])];
    const tools = offeredTools(all, conditions, {
      compact: compact && !codeBlocks,
      disabled
    });
    const protocol = protocolNamed(protocolName, info.language);
    const specs = tools.map(specOf);
    const sections = buildPrompt({
      mode,
      project: conditions.project,
      tools: tools.map(tool => tool.name),
      servers: mcp?.servers,
      catalogue: protocol.catalogue(specs),
      system: info,
      compact,
      codeBlocks,
      hideVendor: profile.hideVendor,
      noShell: disabled.includes(SHELL_TOOL),
      subtask: depth > 0,
      added: [...(host.sections ?? []), rulesSection(policy)]
    });
    const system = sections.map(section => section.text).join('\n\n');
    return {
      ...conditions,
      connection,
      protocolName,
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
    options: OfferOptions,
    signal: AbortSignal
  ): Promise<ServerOffer | undefined> {
    if (!this.servers || !rightTo(mode, 'mcp')) {
      return undefined;
    }
    const offer = await untilAborted(this.servers(options), signal);
    // An extension's tool may have taken a name.
    const tools = offer.tools.filter(
      ({ name }) => !this.host.tools.some(tool => tool.name === name)
    );
    return tools.length > 0 ? { ...offer, tools } : undefined;
  }
}
