import { TurnContext } from '../agent/turn-context';
import { untilAborted } from '../base/abort';
import { rightTo } from '../modes/mode';
import { AgentFacts } from './agent';

/** Throws if an agent that keeps tools of its own could get around what the user has set. */
export async function requireConfinement(
  { confined, name }: AgentFacts,
  turn: TurnContext
): Promise<void> {
  if (confined) {
    return;
  }
  const { host, signal, workspace } = turn;
  const { mode } = await turn.callSetup();
  const edit = rightTo(mode, 'edit');
  if (!edit || edit.fileRegex || !rightTo(mode, 'execute')) {
    throw new Error(
      host.trans.__(
        '%1 has tools of its own that Sidecell cannot switch off, so it would not be held to the limits of %2. Pick another model for this.',
        name,
        mode.name
      )
    );
  }
  const notebook = await untilAborted(workspace.notebook(), signal);
  if (notebook.cells().some(cell => cell.private)) {
    throw new Error(
      host.trans.__(
        "%1 has tools of its own that Sidecell cannot switch off, so it could read this notebook's private cells. Pick another model for this notebook.",
        name
      )
    );
  }
}
