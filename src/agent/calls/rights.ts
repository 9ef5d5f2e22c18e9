import { Mode, rightTo, ToolGroup } from '../../modes/mode';
import { mayEditFiles } from '../../tools/edit/file-change';
import { OTHER_NAMES } from '../../tools/other-names';
import { Proposal, Tool } from '../../tools/tool';
import { Change, isCellChange } from '../../notebook/change';
import { Refusal } from '../../base/errors';
import { Permissions } from '../permissions';
import { Policy, reasonOf } from '../policy';

const FILE_TOOLS = ['write_file', 'edit_file'];

/** What a task may do, and the tools that it is offered. */
type Rights = Permissions & { tools: readonly Tool[] };

/** A refusal for lack of a right. Its card tells the user whose choice that is. */
export class Denial extends Refusal {
  constructor(
    readonly by: 'mode' | 'user' | 'administrator',
    message: string
  ) {
    super(message);
  }
}

/** The offered tool of this name. Throws a `Refusal` that says why there is none. */
export function toolNamed(
  name: string,
  rights: Rights,
  all: readonly Tool[]
): Tool {
  const { mode, tools } = rights;
  const offered = tools.find(tool => tool.name === name);
  if (offered) {
    return offered;
  }
  checkSwitchedOn(name, rights);
  const group = all.find(tool => tool.name === name)?.group;
  if (group && group !== 'always' && !rightTo(mode, group)) {
    throw withoutRight(group, `use ${name}`, rights);
  }
  if (FILE_TOOLS.includes(name) && !mayEditFiles(rights)) {
    throw withoutRight('edit', 'edit files other than notebooks', rights);
  }
  const ours = OTHER_NAMES.get(name);
  const names = tools.map(tool => tool.name).join(', ');
  throw new Refusal(
    `There is no tool ${name} here${ours ? `; its counterpart is ${ours}` : ''}. The tools are: ${names}.`
  );
}

/** Throws a `Refusal` unless the mode has the rights for all that a proposal does. */
export function checkRights(
  proposal: Proposal,
  rights: Rights,
  ownPath: string
): void {
  const { changes = [], writes = [], code, actsAs } = proposal;
  if (actsAs) {
    checkSwitchedOn(actsAs, rights);
  }
  if (code !== undefined && !rightTo(rights.mode, 'execute')) {
    throw withoutRight('execute', 'run code', rights);
  }
  const edits = [
    ...changes.map(change => pathsFor(change, ownPath)),
    ...writes.map(path => [path])
  ];
  const denied = edits.find(
    paths => !paths.some(path => mayEdit(rights.mode, path))
  );
  if (denied) {
    const pattern = rightTo(rights.mode, 'edit')?.fileRegex;
    const limit = pattern
      ? ` (it may edit only paths that match ${pattern})`
      : '';
    throw withoutRight('edit', `edit ${denied[0]}${limit}`, rights);
  }
}

/** The paths of which the mode must be allowed to edit one. A Markdown cell counts as a Markdown file too. */
function pathsFor(change: Change, ownPath: string): string[] {
  if (!isCellChange(change)) {
    return [change.path];
  }
  const path = change.notebook ?? ownPath;
  const holdsNoCode =
    change.cellType === 'markdown' ||
    (change.kind === 'delete' && !change.before.trim());
  return holdsNoCode ? [path, path.replace(/\.ipynb$/, '.md')] : [path];
}

export function mayEdit(mode: Mode, path: string): boolean {
  const right = rightTo(mode, 'edit');
  return right !== undefined && new RegExp(right.fileRegex ?? '').test(path);
}

function checkSwitchedOn(name: string, { disabled, policy }: Rights): void {
  if (disabled.includes(name)) {
    throw switchedOff(
      name,
      policy.disabledTools.includes(name) ? policy : undefined
    );
  }
}

/** Without the `policy`, it is the user's own choice. */
function switchedOff(what: string, policy?: Policy): Denial {
  return new Denial(
    policy ? 'administrator' : 'user',
    `The ${policy ? 'administrator' : 'user'} has switched off ${what}, so nothing was done.${reasonOf(policy)} Do not do its work in another way.`
  );
}

function withoutRight(
  group: ToolGroup,
  action: string,
  { mode, policy, tools }: Rights
): Refusal {
  if (policy.disabledGroups.includes(group)) {
    return switchedOff(`the ${group} tools`, policy);
  }
  const way = tools.some(tool => tool.name === 'switch_mode')
    ? 'offer another mode with switch_mode'
    : 'ask the user to pick another mode';
  return new Denial(
    'mode',
    `The ${mode.slug} mode cannot ${action}, so nothing was done. If it is needed, ${way}.`
  );
}
