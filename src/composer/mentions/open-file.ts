import { cutMiddle, fitting } from '../../base/budget';
import { maskSecrets } from '../../privacy/secrets';
import { Attachment } from '../../task/attachment';
import { openCells, privateFileTest } from '../../tools/read-approval';
import { isNotebook } from '../../workspace/files';
import { Workspace } from '../../workspace/workspace';
import { pathFrom } from './files';

const TOKENS = { selection: 1500, eitherSide: 600 };

/** Where the user is in a file editor. */
export interface EditorPlace {
  /** From the server root. */
  path: string;
  /** The lines of the selection or the cursor, counted from 1. */
  first: number;
  last: number;
  selected: string;
}

/**
 * The selection in the open file, with the lines around it. The user has not asked for this, so
 * there is none for a file that the model could not read without their approval.
 */
export async function openFileAttachment(
  place: EditorPlace,
  workspace: Workspace
): Promise<Attachment | undefined> {
  const { files } = workspace;
  const file = await files.resolve(pathFrom(workspace.path, place.path));
  const isPrivate = privateFileTest(await openCells(workspace));
  if (!file.inProject || isNotebook(file.path) || isPrivate(file.path)) {
    return undefined;
  }
  // Secrets are masked before the cuts, which keeps the lines as they are.
  const lines = maskSecrets(await files.read(file.path)).split('\n');
  const { first, last, selected } = place;
  const span = first === last ? `${first}` : `${first}-${last}`;
  return {
    kind: selected ? 'selection' : 'file',
    label: `${file.relative}:${span}`,
    text: [
      `The user has ${file.relative} open in an editor. ${focusText(place, lines)}`,
      surroundings(place, lines)
    ].join('\n')
  };
}

function focusText(
  { first, last, selected }: EditorPlace,
  lines: string[]
): string {
  const whole = lines.slice(first - 1, last).join('\n');
  if (!selected) {
    return `The cursor is in line ${first}:\n${cutMiddle(whole, TOKENS.eitherSide)}`;
  }
  // What is selected may be a part of a secret.
  const shown = whole.includes(selected) ? selected : whole;
  return `They have selected, from line ${first}:\n${cutMiddle(shown, TOKENS.selection)}`;
}

function surroundings({ first, last }: EditorPlace, lines: string[]): string {
  const fit = (part: string[], end?: 'end'): number => {
    const text = part.join('\n');
    const kept = fitting(text, TOKENS.eitherSide, end);
    return kept === text ? part.length : kept.split('\n').length - 1;
  };
  const from = first - fit(lines.slice(0, first - 1), 'end');
  const to = last + fit(lines.slice(last));
  const text = lines.slice(from - 1, to).join('\n');
  return `--- lines ${from}-${to} of ${lines.length}\n${cutMiddle(text, 3 * TOKENS.eitherSide)}`;
}
