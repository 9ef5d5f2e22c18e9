/** The part of JupyterLab's translation bundle that the core needs. Text for the model stays English. */
export interface Translation {
  __(message: string, ...values: unknown[]): string;
  _n(one: string, many: string, count: number, ...values: unknown[]): string;
}
