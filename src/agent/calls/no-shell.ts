import { firstLine } from '../../base/plain-text';
import { realSource } from '../../notebook/cell';
import { Target } from '../../tools/target';
import { Proposal, ToolContext } from '../../tools/tool';
import { Permissions, SHELL_TOOL } from '../permissions';
import { reasonOf } from '../policy';
import { Denial } from './rights';

/** Refuses code that has IPython run a shell command, if the tool for those is switched off. */
export async function checkNoShell(
  { code, codeCells, cell, actsAs }: Proposal,
  notebookArgument: unknown,
  context: ToolContext,
  { disabled, policy }: Permissions
): Promise<void> {
  // A call that acts as the tool is refused as such.
  if (
    code === undefined ||
    actsAs === SHELL_TOOL ||
    !disabled.includes(SHELL_TOOL)
  ) {
    return;
  }
  const { workspace } = context;
  const named =
    typeof notebookArgument === 'string' ? notebookArgument : undefined;
  const path = cell ? cell.notebook : (await Target.of(context, named)).path;
  if ((await workspace.notebook(path)).kernel.language !== 'python') {
    return;
  }
  const uses = await workspace.shell.usesIn(
    codeCells?.map(realSource) ?? [code]
  );
  const position = uses.findIndex(use => use !== null);
  if (position < 0) {
    return;
  }
  const barring = policy.disabledTools.includes(SHELL_TOOL)
    ? policy
    : undefined;
  const who = barring ? 'administrator' : 'user';
  const holder = codeCells?.[position];
  const culprit = holder?.private
    ? 'a private line'
    : `\`${firstLine(uses[position] ?? '', 80)}\``;
  throw new Denial(
    who,
    `The ${who} has switched off shell commands, so nothing was done: ${culprit}${holder ? ` in cell ${holder.id}` : ''} may run one, unless the code is just invalid Python.${reasonOf(barring)} Do not start a program in another way. If one is needed, ask the user to run it.`
  );
}
