import { CellType } from '../notebook/cell';
import { Source } from './source';

const ARGUMENTS = '$ARGUMENTS';

/** A prompt that the user has saved as a file in `commands/`. */
export interface Command {
  /** What the user types after the slash. */
  name: string;
  /** Its text in a cell's menu. */
  label: string;
  description: string;
  argumentHint?: string;
  /** The slug of the mode that it runs in. */
  mode?: string;
  /** The kind of cell whose menu offers it. Without this, it is only a slash command. */
  cells?: CellType | 'any';
  body: string;
  source: Source;
}

/** The user's commands that apply to every one of the selected cells. */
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
