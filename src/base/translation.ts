/** The part of JupyterLab's translation bundle that the core needs. Text for the model stays English. */
export interface Translation {
  __(message: string, ...values: unknown[]): string;
  _n(one: string, many: string, count: number, ...values: unknown[]): string;
}

function fill(text: string, values: unknown[]): string {
  return text.replace(/%(\d)/g, (_, at) => String(values[Number(at) - 1]));
}

/** Translates nothing, for wording that the model shares with the user. */
export const english: Translation = {
  __: (message, ...values) => fill(message, values),
  _n: (one, many, count, ...values) =>
    fill(count === 1 ? one : many, [count, ...values])
};
