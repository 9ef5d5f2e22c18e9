import { z } from 'zod';
import { found } from '../modes/found';
import { NotebookFacts } from '../modes/notebook-facts';
import { isMcpFile, Source } from '../modes/source';
import { Companion } from './companion';

const TIMEOUT_MS = 15_000;

const listing = z.object({
  version: z.string(),
  /** Null if they are as in the version that was asked with. */
  files: z.array(found).nullable(),
  userFolder: z.string(),
  accepted: z.boolean()
});

/** `revision` is null for a file that does not exist yet. */
const opened = z.object({ text: z.string(), revision: z.string().nullable() });
export type Opened = z.infer<typeof opened>;

/** An `mcp.json` has a route of its own, which keeps its secrets back. */
function routeOf(source: Source): string {
  const { scope, path } = source;
  const part = isMcpFile(source) ? 'mcp' : 'project';
  return `${part}/files/${scope}/${path.split('/').map(encodeURIComponent).join('/')}`;
}

/** The companion's routes for rules, modes and skills, which work although dot-folders are hidden. */
export class ProjectFiles {
  constructor(private readonly companion: Companion) {}

  list(
    { path, rules }: NotebookFacts,
    version: string | undefined
  ): Promise<z.infer<typeof listing>> {
    // Watching files must not keep an idle server from being shut down.
    return this.companion.json(listing, 'project/load?no_track_activity=1', {
      method: 'POST',
      body: { notebook: path, notebookRules: rules, version },
      signal: AbortSignal.timeout(TIMEOUT_MS)
    });
  }

  open(source: Source): Promise<Opened> {
    return this.companion.json(opened, routeOf(source));
  }

  /** Resolves with the new revision. Refuses, with status 409, if the file is no longer at the old one. */
  async save(source: Source, content: Opened): Promise<string> {
    const { revision } = await this.companion.json(
      z.object({ revision: z.string() }),
      routeOf(source),
      { method: 'PUT', body: content }
    );
    return revision;
  }

  async delete(source: Source, revision: string): Promise<void> {
    await this.companion.request(`${routeOf(source)}?revision=${revision}`, {
      method: 'DELETE'
    });
  }

  async setAccepted(rules: string, accepted: boolean): Promise<void> {
    await this.companion.request('project/acceptance', {
      method: 'PUT',
      body: { rules, accepted }
    });
  }
}
