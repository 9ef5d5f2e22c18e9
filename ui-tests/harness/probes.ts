interface Offered {
  name: string;
  parameters?: {
    properties?: Record<string, { enum?: unknown[] }>;
    required?: string[];
  };
}

type Args = Record<string, unknown>;

/**
 * Calls of a tool that between them give each argument each of its values in `probes`. A required
 * argument that `probes` does not know gets its first allowed value, or else every one of `others`.
 */
export function probingCalls(
  { parameters: { properties = {}, required = [] } = {} }: Offered,
  probes: Record<string, unknown[]>,
  others: unknown[]
): Args[] {
  const valuesOf = (name: string) =>
    probes[name] ??
    (required.includes(name)
      ? (properties[name].enum?.slice(0, 1) ?? others)
      : []);
  const base = Object.fromEntries(
    required.map(name => [name, valuesOf(name)[0]])
  );
  const variants = Object.keys(properties).flatMap(name =>
    valuesOf(name).map(value => ({ ...base, [name]: value }))
  );
  const distinct = new Set([base, ...variants].map(it => JSON.stringify(it)));
  return [...distinct].map(json => JSON.parse(json));
}
