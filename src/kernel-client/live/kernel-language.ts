import type { INotebookMetadata } from '@jupyterlab/nbformat';
import { KernelSession } from './session';

/** The language of a notebook's kernel in lower case, or without a kernel the one that it names. */
export function languageOf(
  { session, specsManager }: KernelSession,
  { kernelspec, language_info }: INotebookMetadata
): string {
  const name = session?.kernel?.name ?? kernelspec?.name ?? '';
  const spec = specsManager.specs?.kernelspecs[name];
  return (spec?.language ?? language_info?.name ?? '').toLowerCase();
}
