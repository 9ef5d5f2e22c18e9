import { fingerprint } from '../workspace/fingerprint';
import { HelperLanguage } from '../workspace/variables';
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

function packageOf(extension: string): HelperPackage {
  const { [`loader${extension}`]: loader = '', ...sources } =
    Object.fromEntries(
      files
        .keys()
        .filter(path => path.endsWith(extension))
        .map(path => [path.slice('./'.length), files(path)])
    );
  return { loader, sources, version: fingerprint(JSON.stringify(sources)) };
}

export const HELPERS: Record<HelperLanguage, HelperPackage> = {
  python: packageOf('.py')
};
