import { ServerConnection } from '@jupyterlab/services';
import JSON5 from 'json5';
import { z } from 'zod';
import schema from '../../../schema/plugin.json';
import { Settings, settings } from '../../agent/settings';
import { messageOf } from '../../base/errors';

const PLUGIN = 'jupyterlab-sidecell:plugin';

const values = z.record(z.string(), z.unknown());
const properties = z.record(z.string(), z.object({ default: z.unknown() }));
const served = z.object({ schema: z.object({ properties }), settings: values });
const file = z.object({ path: z.string(), text: z.string() });

/** JupyterLab's files, as the private server has found them. */
export const storedSettings = z.object({
  overrides: z.array(file),
  user: file
});

export function settingsIn({
  overrides,
  user
}: z.infer<typeof storedSettings>): Settings {
  return composed(schema.properties, [
    ...overrides.map(each => values.parse(parsed(each)[PLUGIN] ?? {})),
    parsed(user)
  ]);
}

/** The settings of a server's JupyterLab, or the defaults if it has none. */
export async function settingsOn(
  server: ServerConnection.ISettings
): Promise<Settings> {
  const url = `${server.baseUrl.replace(/\/$/, '')}/lab/api/settings/${PLUGIN}`;
  const response = await ServerConnection.makeRequest(url, {}, server);
  if (response.status === 404) {
    return composed(schema.properties, []);
  }
  if (!response.ok) {
    throw new Error(
      `Sidecell's settings could not be read (${response.status}).`
    );
  }
  const stored = served.parse(await response.json());
  return composed({ ...schema.properties, ...stored.schema.properties }, [
    stored.settings
  ]);
}

function composed(
  defaults: z.infer<typeof properties>,
  layers: object[]
): Settings {
  const result = settings.safeParse(
    Object.fromEntries([
      ...Object.entries(defaults).map(([key, it]) => [key, it.default]),
      ...layers.flatMap(layer => Object.entries(layer))
    ])
  );
  if (!result.success) {
    throw new Error(
      `Sidecell's settings in JupyterLab are faulty.\n${z.prettifyError(result.error)}`
    );
  }
  return result.data;
}

/** A file may hold a limit or switch a tool off, so a broken one is not passed over. */
function parsed({ path, text }: z.infer<typeof file>): Record<string, unknown> {
  try {
    return values.parse(JSON5.parse(text.trim() || '{}'));
  } catch (error) {
    throw new Error(`${path} could not be read: ${messageOf(error)}`);
  }
}
