import type { INotebookMetadata } from '@jupyterlab/nbformat';
import type { KernelSpec } from '@jupyterlab/services';

type Specs = KernelSpec.ISpecModels | null;

/** The installed kernel that JupyterLab would start unasked: the one named, or the only one of its language. */
export function matchingKernel(
  { kernelspec, language_info }: INotebookMetadata,
  specs: Specs
): string | undefined {
  const installed = Object.values(specs?.kernelspecs ?? {}).filter(
    spec => spec !== undefined
  );
  const named = installed.find(({ name }) => name === kernelspec?.name);
  const [only, other] = installed.filter(
    ({ language }) => language === language_info?.name
  );
  return (named ?? (other ? undefined : only))?.name;
}

/** The same, or the default kernel for a notebook that asks for none. */
export function kernelFor(
  metadata: INotebookMetadata,
  specs: Specs
): string | undefined {
  return wantedKernel(metadata)
    ? matchingKernel(metadata, specs)
    : specs?.default;
}

/** The kernel, or else the language, that a notebook names. */
export function wantedKernel(metadata: INotebookMetadata): string | undefined {
  return metadata.kernelspec?.name || metadata.language_info?.name;
}
