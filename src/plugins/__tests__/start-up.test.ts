import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { transformSync } from '@swc/core';

const SOURCE = join(__dirname, '../..');
const STATIC_IMPORT = /^(?:import|export) (?:[^;'"]* from )?'([^']+)';$/gm;
const SHARED_BY_JUPYTERLAB = /^(@jupyter(lab)?\/|@lumino\/|react(-dom)?\b)/;

/** What a file imports once its types are gone. */
function importsOf(file) {
  const { code } = transformSync(readFileSync(file, 'utf8'), {
    jsc: {
      parser: { syntax: 'typescript', tsx: file.endsWith('x') },
      target: 'es2022'
    }
  });
  return [...code.matchAll(STATIC_IMPORT)].map(([, name]) => name);
}

/** The files and the packages that load with the entry point. */
function loadedAtStartUp() {
  const files = new Set([join(SOURCE, 'index.ts')]);
  const packages = new Set<string>();
  for (const file of files) {
    for (const name of /\.tsx?$/.test(file) ? importsOf(file) : []) {
      if (name.startsWith('.')) {
        const path = join(dirname(file), name);
        const endings = ['.ts', '.tsx', '/index.ts', ''];
        files.add(path + endings.find(end => existsSync(path + end)));
      } else {
        packages.add(name);
      }
    }
  }
  return {
    files: [...files].map(file => relative(SOURCE, file)),
    packages: [...packages]
  };
}

describe('start-up', () => {
  const { files, packages } = loadedAtStartUp();

  // The full zod alone would take over half of the 60 KB.
  it('loads no library of its own but zod/mini', () => {
    expect(packages.filter(name => !SHARED_BY_JUPYTERLAB.test(name))).toEqual([
      'zod/mini'
    ]);
  });

  it("loads neither the agent nor the panel's styles", () => {
    expect(files).toContain(join('plugins', 'core', 'index.ts'));
    expect(
      files.filter(file =>
        /^(agent|mcp|model|modes|prompt|protocol|task|tools|undo)\b|\.css$/.test(
          file
        )
      )
    ).toEqual([]);
  });
});
