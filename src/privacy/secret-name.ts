import definition from '../../jupyterlab_sidecell/secrecy/secret_name.py';

const SECRET_NAME = new RegExp(/= "(.+)"/.exec(definition)?.[1] ?? '');

/** A name in lower case, with "_" between its words. */
export function wordsOf(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])|[\W_]+/g, '_').toLowerCase();
}

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(wordsOf(name));
}
