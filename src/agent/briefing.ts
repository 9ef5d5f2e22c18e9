import { Connection } from '../model/connection';
import { ToolSpec } from '../model/model';
import { DEFAULT_MODE, Mode } from '../modes/mode';
import { Project } from '../modes/project';
import { buildPrompt } from '../prompt/prompt';
import { protocols } from '../protocol';
import { ToolProtocol } from '../protocol/protocol';
import { TaskLog } from '../task/log';
import { offeredTools } from '../tools/offer';
import { specOf } from '../tools/spec';
import { Circumstances, Tool } from '../tools/tool';
import { untilAborted } from '../workspace/abort';
import { SystemInfo } from '../workspace/system-info';
import { Workspace } from '../workspace/workspace';
import { Host } from './host';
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

  constructor(
    private readonly host: Host,
    private readonly workspace: Workspace,
    private readonly log: TaskLog,
    private readonly depth: number
  ) {}

  refresh(): void {
    this.project = undefined;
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
    const circumstances = { language: info.language, mode, project, depth };
    const disabled = [
      ...policy.disabledTools,
      ...settings.disabledTools,
      ...(settings.todoList ? [] : ['update_todo_list'])
    ];
    const tools = offeredTools(host.tools, circumstances, {
      compact,
      disabled
    });
    const protocol = protocols[profile.protocol];
    const specs = tools.map(specOf);
    const sections = buildPrompt({
      mode,
      project,
      tools: tools.map(tool => tool.name),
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
