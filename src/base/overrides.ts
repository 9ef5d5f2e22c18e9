/** The object itself, but for some of its members. */
export function withOverrides<T extends object>(
  target: T,
  overrides: Partial<T>
): T {
  return new Proxy(target, {
    get(_, key) {
      const value: unknown = Reflect.get(
        Object.hasOwn(overrides, key) ? overrides : target,
        key
      );
      return typeof value === 'function'
        ? (value.bind(target) as unknown)
        : value;
    }
  });
}
