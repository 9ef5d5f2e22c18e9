import { SessionContext } from '@jupyterlab/apputils';
import { INotebookMetadata } from '@jupyterlab/nbformat';
import { KernelSpec } from '@jupyterlab/services';

/** The installed kernel that JupyterLab would start for a notebook without asking the user. */
export function matchingKernel(
  metadata: INotebookMetadata,
  specs: KernelSpec.ISpecModels | null
): string | undefined {
  const preference = {
    name: metadata.kernelspec?.name,
    language: metadata.language_info?.name
  };
  return SessionContext.getDefaultKernel({ specs, preference }) ?? undefined;
}
