import { Translation } from '../base/translation';
import { builtInModes } from './built-in';
import { Found, isMissed, sourceOf } from './found';
import { GroupRight, Mode, rightTo } from './mode';
import { parseModes, slugsNamedIn } from './modes-file';
import { Project, Widening } from './project';
import { labelOf, Remark } from './source';

/** The user's own role or instructions for built-in modes, by slug. */
export type ModeOverrides = Record<
  string,
  { roleDefinition?: string; customInstructions?: string }
>;

/** Each file's modes from the last time that it parsed, keyed by the file's label. */
export type LastGoodModes = Map<string, Mode[]>;

function overridden(mode: Mode, overrides: ModeOverrides): Mode {
  const { roleDefinition, customInstructions } = overrides[mode.slug] ?? {};
  return {
    ...mode,
    roleDefinition: roleDefinition?.trim() || mode.roleDefinition,
    instructions: customInstructions?.trim() || mode.instructions
  };
}

function readFile(
  file: Found,
  lastGood: LastGoodModes,
  trans: Translation
): { modes: Mode[]; faults: Remark[]; named: string[] } {
  const source = sourceOf(file);
  const kept = lastGood.get(labelOf(source));
  if (isMissed(file)) {
    return { modes: kept ?? [], faults: [], named: [] };
  }
  const { modes, faults, parsed } = parseModes(file.text ?? '', source, trans);
  if (parsed) {
    lastGood.set(labelOf(source), modes);
  } else if (kept?.length && faults[0]) {
    faults[0].reason = trans.__(
      '%1 Its last good modes stay in use.',
      faults[0].reason
    );
  }
  return {
    modes: !parsed && kept?.length ? kept : modes,
    faults: faults.map(fault => ({ ...fault, source, editable: true })),
    named: faults.length > 0 ? slugsNamedIn(file.text ?? '') : []
  };
}

/** Two patterns cannot be compared, so any pattern other than the built-in one counts as wider. */
function exceeds(right: GroupRight, builtIn: Mode): boolean {
  const usual = rightTo(builtIn, right.name);
  return !usual || (!!usual.fileRegex && usual.fileRegex !== right.fileRegex);
}

function wideningOf(mode: Mode, builtIns: Mode[]): Widening[] {
  const builtIn = builtIns.find(({ slug }) => slug === mode.slug);
  if (!builtIn || mode.source !== 'project') {
    return [];
  }
  const wider = mode.groups.filter(right => exceeds(right, builtIn));
  return wider.length ? [{ mode, groups: wider.map(({ name }) => name) }] : [];
}

/**
 * Collects the built-in modes, then other extensions' modes, then each file's. A later
 * mode completely replaces an earlier one with the same slug. So does a broken one, with nothing:
 * the earlier one may have the very rights that it was written to withhold.
 */
export function gatherModes(
  { files, addedModes }: { files: Found[]; addedModes: Mode[] },
  overrides: ModeOverrides,
  lastGood: LastGoodModes,
  trans: Translation
): Pick<Project, 'modes' | 'widenings' | 'faults'> {
  const builtIns = [...builtInModes(trans), ...addedModes];
  const read = files
    .filter(file => file.kind === 'modes')
    .map(file => readFile(file, lastGood, trans));
  const bySlug = new Map<string, Mode | undefined>(
    builtIns.map(mode => [mode.slug, overridden(mode, overrides)])
  );
  for (const file of read) {
    file.named.forEach(slug => bySlug.set(slug, undefined));
    file.modes.forEach(mode => bySlug.set(mode.slug, mode));
  }
  const modes = [...bySlug.values()].filter(mode => mode !== undefined);
  return {
    modes,
    widenings: modes.flatMap(mode => wideningOf(mode, builtIns)),
    faults: read.flatMap(file => file.faults)
  };
}
