/** The old and new path of a file or folder, relative to the server root. */
export interface Rename {
  from: string;
  to: string;
}

/** Where a path is after its file, or a folder above it, has been renamed. */
export function afterRename(path: string, { from, to }: Rename): string {
  return path === from || path.startsWith(`${from}/`)
    ? to + path.slice(from.length)
    : path;
}
