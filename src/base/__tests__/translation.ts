const fill = (text, values) =>
  text.replace(/%(\d)/g, (_, number) => String(values[number - 1]));

/** A translation bundle that translates nothing. */
export const english = {
  __: (message, ...values) => fill(message, values),
  _n: (one, many, count, ...values) =>
    fill(count === 1 ? one : many, [count, ...values])
};
