import { CellType } from '../notebook/cell';
import { Source } from './source';

const ARGUMENTS = '$ARGUMENTS';

/** A prompt that the user has saved as a file in `commands/`. */
export interface Command {
  /** What follows the slash: the file's name. */
  name: string;
  /** Its text in a cell's menu. */
  label: string;
  description: string;
  argumentHint?: string;
  /** The slug of the mode that it runs in. */
  mode?: string;
  /** The cells that it is an action on. Without this, it is only a slash command. */
  cells?: CellType | 'any';
  body: string;
  source: Source;
}

/** The user's actions that apply to all of some selected cells. */
export function actionsFor(
  { commands }: { commands: readonly Command[] },
  types: readonly CellType[]
): Command[] {
  return commands.filter(
    ({ cells }) => cells && types.every(type => [type, 'any'].includes(cells))
  );
}

/** The message that a command sends, with what the user typed after its name. */
export function promptOf({ body }: Command, typed: string): string {
  return body.includes(ARGUMENTS)
    ? body.split(ARGUMENTS).join(typed).trim()
    : [body, typed].filter(Boolean).join('\n\n');
}
