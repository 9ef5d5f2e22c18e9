import { PathExt } from '@jupyterlab/coreutils';
import { NotebookPanel } from '@jupyterlab/notebook';
import { Refusal } from '../../base/errors';
import { askIdleKernel, leaseKernel } from '../../kernel-client/clean-kernel';
import { CleanKernel } from '../../verify/subject';
import { matchingKernel } from '../live/kernel-choice';

type Context = NotebookPanel['context'];

/** Starts a kernel like the notebook's own. */
export async function startCleanKernel(context: Context): Promise<CleanKernel> {
  const { specsManager } = context.sessionContext;
  const name = await kernelName(context);
  return leaseKernel(specsManager.serverSettings, context.localPath, {
    name,
    language: languageOf(context, name)
  });
}

export async function callOwnKernel(
  context: Context,
  helper: string,
  args: Record<string, unknown>
): Promise<unknown> {
  const kernel = context.sessionContext.session?.kernel;
  return kernel
    ? askIdleKernel(kernel, languageOf(context, kernel.name), helper, args)
    : undefined;
}

function languageOf({ sessionContext }: Context, name: string): string {
  return sessionContext.specsManager.specs?.kernelspecs[name]?.language ?? '';
}

async function kernelName({
  model: { metadata },
  path,
  sessionContext: { session, specsManager }
}: Context): Promise<string> {
  await specsManager.ready;
  const { specs } = specsManager;
  const wanted = metadata.kernelspec?.name || metadata.language_info?.name;
  const name =
    session?.kernel?.name ??
    (wanted ? matchingKernel(metadata, specs) : specs?.default);
  if (!name) {
    throw new Refusal(
      `The kernel "${wanted}" of ${PathExt.basename(path)} is not installed. Another must be selected for the notebook first.`
    );
  }
  return name;
}
