import { Limit } from '../../task/undo-facts';
import { Translation } from '../../base/translation';

const LISTED = 8;

export function listOf(names: readonly string[], trans: Translation): string {
  const shown = names.slice(0, LISTED).join(', ');
  return names.length > LISTED
    ? trans.__('%1 and %2 more', shown, names.length - LISTED)
    : shown;
}

/** What does not come back, and why. */
export function limitText(
  { reason, names, notebook }: Limit,
  trans: Translation
): { what: string; why: string } {
  const variables = trans.__('Variables');
  const texts: Record<Limit['reason'], [why: string, unnamed?: string]> = {
    opaque: [
      trans.__('The code used it, and its state cannot be read or copied.')
    ],
    'too-large': [
      trans.__('It is too large to keep a copy of, and may have been changed.')
    ],
    evicted: [trans.__('The earlier value was dropped to make room.')],
    released: [
      trans.__('Open files, generators and the like are not kept alive.')
    ],
    failed: [trans.__('The kernel could not restore it.')],
    restarted: [trans.__('The kernel has been restarted or shut down.')],
    unrecorded: [trans.__('The kernel has no snapshot from that time.')],
    'not-python': [trans.__('Only a Python kernel can restore them.')],
    unobserved: [
      trans.__('Sidecell could not see whether the code changed any.'),
      trans.__('Files and databases')
    ],
    files: [
      trans.__('Written or removed while the code ran.'),
      trans.__('Files')
    ],
    database: [
      trans.__('The code wrote to the database.'),
      trans.__('A database')
    ],
    network: [
      trans.__('What the code sent over the network cannot be taken back.'),
      trans.__('Network requests')
    ],
    shell: [
      trans.__('The code ran other programs, whose effects stay.'),
      trans.__('Shell commands')
    ],
    process: [
      trans.__('The code may have changed them.'),
      trans.__('The working folder or environment variables')
    ],
    outside: [trans.__('Its effects are outside the notebook and the kernel.')],
    damaged: [
      trans.__('What it recorded cannot be taken back.'),
      trans.__("A damaged line of the task's log")
    ],
    unavailable: [trans.__('It has been removed, renamed or replaced.')],
    unwritten: [trans.__('It is read-only, in use, or has just changed.')]
  };
  const [why, unnamed = variables] = texts[reason];
  const what = listOf(names, trans) || unnamed;
  return { what: notebook ? trans.__('%1 in %2', what, notebook) : what, why };
}
