/** A rule, mode or skill file. */
export interface Source {
  /** Whether `path` starts at the user's Jupyter config folder or at the server root. */
  scope: 'user' | 'project';
  path: string;
}

/** What is wrong with a file's content. */
export interface Fault {
  line?: number;
  /** Translated. */
  reason: string;
}

/** A note for the user about a file that was skipped or only partly loaded. */
export interface Remark extends Fault {
  source: Source;
  /** Whether the source is a text file that the editor can open. */
  editable: boolean;
}

/** How a file is named to the user and to the model. */
export function labelOf({ scope, path }: Source, line?: number): string {
  const file = scope === 'user' ? `<Jupyter config>/${path}` : path || '.';
  return line ? `${file}:${line}` : file;
}

/** Sidecell reads `.roomodes` but never writes it, because Roo Code rejects our tool groups. */
export function isRoomodes({ path }: Source): boolean {
  return path.endsWith('.roomodes');
}

export function isMcpFile({ scope, path }: Source): boolean {
  return scope === 'user'
    ? path === 'mcp.json'
    : /(^|\/)\.(jupyter|roo)\/mcp\.json$/.test(path);
}
