import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { JupyterServer, PYTHON } from './server';

// A missing or repeated cell id is only a warning.
const VALIDATE = `
import json, sys, warnings, nbformat
warnings.simplefilter("error")
for path in sys.argv[1:]:
    with open(path, encoding="utf-8") as file:
        nbformat.validate(json.load(file))
`;

/** Throws unless every one of these saved notebooks is valid nbformat. */
export function validateSaved(server: JupyterServer, ...paths: string[]): void {
  const files = paths.map(path => resolve(server.root, path));
  execFileSync(PYTHON, ['-c', VALIDATE, ...files]);
}

/** A notebook as it is on disk, with the texts that nbformat splits into lines joined again. */
export function saved(server: JupyterServer, path = 'notebook.ipynb') {
  const lines = /^(source|text|text\/.*|image\/.*|application\/javascript)$/;
  return JSON.parse(server.read(path), (key, value) =>
    lines.test(key) && Array.isArray(value) ? value.join('') : value
  );
}

export function savedSources(server: JupyterServer, path?: string): string[] {
  return saved(server, path).cells.map(
    (cell: { source: string }) => cell.source
  );
}
