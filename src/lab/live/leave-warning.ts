import { ILabStatus } from '@jupyterlab/application';

/** A switch for the question that JupyterLab asks before the page is left with work unsaved. */
export function leaveWarning(status: ILabStatus): (warn: boolean) => void {
  let mark: ReturnType<ILabStatus['setDirty']> | undefined;
  return warn => {
    if (warn) {
      mark ??= status.setDirty();
    } else {
      mark?.dispose();
      mark = undefined;
    }
  };
}
