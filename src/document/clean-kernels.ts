import { PathExt } from '@jupyterlab/coreutils';
import { Refusal } from '../base/errors';
import { askIdleKernel, leaseKernel } from '../kernel-client/clean-kernel';
import { CleanKernel } from '../verify/subject';
import { kernelFor, wantedKernel } from '../kernel-client/live/kernel-choice';
import { NotebookDocument } from './document';

/** Starts a kernel like the notebook's own. */
export async function startCleanKernel(
  context: NotebookDocument
): Promise<CleanKernel> {
  const { specsManager } = context.sessionContext;
  const name = await kernelName(context);
  return leaseKernel(specsManager.serverSettings, context.localPath, {
    name,
    language: languageOf(context, name)
  });
}

export async function callOwnKernel(
  context: NotebookDocument,
  helper: string,
  args: Record<string, unknown>
): Promise<unknown> {
  const kernel = context.sessionContext.session?.kernel;
  return kernel
    ? askIdleKernel(kernel, languageOf(context, kernel.name), helper, args)
    : undefined;
}

function languageOf(
  { sessionContext }: NotebookDocument,
  name: string
): string {
  return sessionContext.specsManager.specs?.kernelspecs[name]?.language ?? '';
}

async function kernelName({
  model,
  path,
  sessionContext: { session, specsManager }
}: NotebookDocument): Promise<string> {
  await specsManager.ready;
  const { metadata } = model.sharedModel;
  const name = session?.kernel?.name ?? kernelFor(metadata, specsManager.specs);
  if (!name) {
    throw new Refusal(
      `The kernel "${wantedKernel(metadata)}" of ${PathExt.basename(path)} is not installed. Another must be selected for the notebook first.`
    );
  }
  return name;
}
