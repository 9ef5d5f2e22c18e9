import secretName from '../../jupyterlab_sidecell/secrecy/secret_name.py';
import { fingerprint } from '../base/fingerprint';
import { HelperLanguage } from '../notebook/variables';
import { HelperPackage } from './helper-protocol';

declare global {
  interface ImportMeta {
    /** The bundler's glob: the files are found at build time. */
    webpackContext(
      folder: string,
      options: { recursive: boolean; regExp: RegExp }
    ): { (path: string): string; keys(): string[] };
  }
}

const files = import.meta.webpackContext('../../kernel', {
  recursive: true,
  regExp: /^\.\/(?!tests\/).*\.(py|R)$/
});

function sourcesOf(extension: string): Record<string, string> {
  return Object.fromEntries(
    files
      .keys()
      .filter(path => path.endsWith(extension))
      .map(path => [path.slice('./'.length), files(path)])
  );
}

const { 'loader.py': loader = '', ...sources } = sourcesOf('.py');
sources['secret_name.py'] = secretName;

export const HELPERS: Record<HelperLanguage, HelperPackage> = {
  python: { loader, sources, version: fingerprint(JSON.stringify(sources)) },
  // R's few helpers all travel with each request, so that the kernel keeps nothing.
  r: {
    loader: [secretName, ...Object.values(sourcesOf('.R'))].join('\n'),
    sources: {},
    version: ''
  }
};
