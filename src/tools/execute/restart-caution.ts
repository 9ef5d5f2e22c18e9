import { Kernel } from '../../notebook/kernel';
import { listVariables } from '../../notebook/variables';
import { ToolContext } from '../tool';

const NAMES_SHOWN = 8;

/** Why a restart must be asked about: undo cannot bring back the user's variables. */
export async function restartCaution(
  kernel: Kernel,
  { seen, signal, trans }: ToolContext
): Promise<string | undefined> {
  if (kernel.status === 'dead') {
    return undefined;
  }
  // What an earlier task left in the kernel has become the user's.
  const inherited = seen.firstVariables ?? [];
  const names = await listVariables(kernel, signal).then(
    ({ summaries }) => Object.keys(summaries),
    () => undefined
  );
  if (!names) {
    return kernel.ranOnlyAgentCode && inherited.length === 0
      ? undefined
      : trans.__(
          'A restart ends whatever the kernel is running, and loses all variables. Undo cannot bring them back.'
        );
  }
  const lost = kernel.ranOnlyAgentCode
    ? names.filter(name => inherited.includes(name))
    : names;
  const more = lost.length > NAMES_SHOWN ? ', …' : '';
  return lost.length === 0
    ? undefined
    : trans.__(
        'A restart loses your variables (%1). Undo cannot bring them back.',
        lost.slice(0, NAMES_SHOWN).join(', ') + more
      );
}
