import { z } from 'zod';
import { connect, endpointOf } from '../model/connect';
import { Connection } from '../model/connection';
import { Endpoint } from '../model/endpoint';
import { modelFacts } from '../model/facts';
import { ModelError } from '../model/model';
import { isAgent, profile } from '../model/profile';
import { messageOf } from '../base/errors';
import { Observable } from '../base/observable';
import { Translation } from '../base/translation';
import { standInFor } from '../privacy/stand-ins';
import { Companion, CompanionError } from './companion';
import { relayTransport } from './relay';

const storedProfile = profile.extend({
  /** Whether it has a key of its own. */
  hasKey: z.boolean(),
  /** Of its extra headers, whose values stay on the server. */
  headerNames: z.array(z.string()),
  /** The variable that its key comes from otherwise. */
  keyVariable: z.string().nullable(),
  /** Whether the `SIDECELL_*` variables define it, so that only its options can be changed. */
  fromEnvironment: z.boolean(),
  /** Whether it is the administrator's, which the user cannot change. */
  provided: z.boolean()
});
export type StoredProfile = z.infer<typeof storedProfile>;

const provider = z.object({
  id: z.string(),
  name: z.string(),
  baseUrl: z.string(),
  /** Its key variable, if the server has it. */
  keyVariable: z.string().nullable()
});
export type Provider = z.infer<typeof provider>;

const listing = z.object({
  profiles: z.array(storedProfile),
  blocked: z.array(storedProfile),
  defaultId: z.string().nullable(),
  providers: z.array(provider),
  problems: z.array(z.string())
});

const found = z.object({
  provider: z.string(),
  baseUrl: z.string(),
  keyVariable: z.string().nullable(),
  models: z.array(z.string())
});
/** A key in the environment, or a server on the machine with its models. */
export type Found = z.infer<typeof found>;

const modelList = z.object({
  models: z.array(z.string()),
  suggested: z.string().nullable()
});

const withId = z.object({ id: z.string() });
const facts = modelFacts.extend({ settled: z.boolean() });

/** A profile as a form holds it. Without an `id` it is a new one. */
export type ProfileDraft = Omit<z.infer<typeof profile>, 'id'> & {
  id?: string;
  /** Absent to keep the stored key, and empty to remove it. */
  key?: string;
  /** Lines of `Name: value`. Absent to keep the stored ones, and empty to remove them. */
  headers?: string;
  /** The user's word that the stored key and headers may go to a changed endpoint. */
  moveKey?: boolean;
};

/** The user's model profiles, which the companion stores. */
export class Profiles extends Observable {
  /** `failed` is explained by `problems`. Nothing is tried again until `refresh` or `connect`. */
  state: 'loading' | 'ready' | 'no-companion' | 'failed' = 'loading';
  all: StoredProfile[] = [];
  /** Those that the administrator does not allow. They are not among `all`. */
  blocked: StoredProfile[] = [];
  defaultId: string | undefined;
  providers: Provider[] = [];
  /** What is wrong with the stored profiles or the `SIDECELL_*` variables. */
  problems: string[] = [];
  private latest: Promise<void> | undefined;
  /** By profile, as JSON. A connection remembers what it has learnt about its endpoint. */
  private readonly connections = new Map<string, Connection>();

  constructor(
    readonly companion: Companion,
    private readonly trans: Translation,
    /** In seconds, for a profile that would have no time-out. */
    private readonly lastTimeout = 0
  ) {
    super();
  }

  /** The profile with this id, or without one the default profile. */
  find(id = this.defaultId): StoredProfile | undefined {
    return this.all.find(profile => profile.id === id);
  }

  /** Never rejects: the outcome is in `state`. */
  refresh(): Promise<void> {
    // In turn, so that an older answer cannot overwrite a newer one.
    this.latest = Promise.resolve(this.latest).then(() => this.load());
    return this.latest;
  }

  async connect(id?: string, options = { retry: true }): Promise<Connection> {
    await (this.find(id) ? this.latest : this.refresh());
    const profile = this.find(id);
    if (!profile) {
      throw new ModelError('settings', this.whyNone());
    }
    if (isAgent(profile)) {
      const text = this.trans.__(
        '%1 is an outside agent, which makes its own requests. Pick a model for this.',
        profile.name
      );
      throw new ModelError('settings', text);
    }
    const key = JSON.stringify([profile, options]);
    const known = this.connections.get(key);
    if (known) {
      return known;
    }
    const { endpoint, settled } = await this.reach(profile);
    const connection = connect(endpoint, {
      ...options,
      provided: profile.provided
    });
    if (settled) {
      this.connections.set(key, connection);
    }
    return connection;
  }

  /** Masks the secrets that the server knows. */
  async redact(text: string): Promise<string> {
    const { pieces } = await this.companion.json(
      z.object({ pieces: z.array(z.string()) }),
      'models/redact',
      { method: 'POST', body: { text } }
    );
    return pieces
      .map((piece, at) => (at % 2 ? standInFor('secret', piece) : piece))
      .join('');
  }

  /** Resolves with the profile's id. */
  async save(draft: ProfileDraft): Promise<string> {
    const { id } = await this.companion.json(withId, 'models/profiles', {
      method: 'POST',
      body: draft
    });
    await this.changed();
    return id;
  }

  async remove(id: string): Promise<void> {
    await this.companion.request(`models/profiles/${id}`, { method: 'DELETE' });
    await this.changed();
  }

  async setDefault(id: string): Promise<void> {
    const body = { id };
    await this.companion.request('models/default', { method: 'PUT', body });
    await this.refresh();
  }

  discover(): Promise<Found[]> {
    return this.companion.json(z.array(found), 'models/found');
  }

  async listModels(
    draft: ProfileDraft,
    signal?: AbortSignal
  ): Promise<z.infer<typeof modelList>> {
    const { id } = await this.hold(draft);
    const route = `models/profiles/${id}/models`;
    return this.companion.json(modelList, route, { signal });
  }

  /** A connection for trying a draft: it reports every fault at once. */
  async connectDraft(draft: ProfileDraft): Promise<Connection> {
    const { endpoint } = await this.reach(await this.hold(draft));
    return connect(endpoint, { retry: false });
  }

  /** Has the companion keep a draft for a while, since it contacts no endpoint but a profile's. */
  private hold(draft: ProfileDraft): Promise<StoredProfile> {
    return this.companion.json(storedProfile, 'models/drafts', {
      method: 'POST',
      body: draft
    });
  }

  private async reach(
    profile: StoredProfile
  ): Promise<{ endpoint: Endpoint; settled: boolean }> {
    const { companion, trans } = this;
    // If this fails, so will the request, and that has the better message.
    const { settled, ...told } = await companion
      .json(facts, `models/profiles/${profile.id}/facts`)
      .catch(() => UNTOLD);
    const transport = relayTransport(companion, profile, trans);
    const endpoint = await endpointOf(profile, told, transport, trans);
    const timeout = endpoint.timeout || this.lastTimeout;
    return { endpoint: { ...endpoint, timeout }, settled };
  }

  private changed(): Promise<void> {
    this.connections.clear();
    return this.refresh();
  }

  private async load(): Promise<void> {
    try {
      const { profiles, blocked, defaultId, providers, problems } =
        await this.companion.json(listing, 'models/profiles');
      this.all = profiles;
      this.blocked = blocked;
      this.defaultId = defaultId ?? undefined;
      this.providers = providers;
      this.problems = problems;
      this.state = 'ready';
    } catch (error) {
      const absent = error instanceof CompanionError && error.status === 404;
      this.state = absent ? 'no-companion' : 'failed';
      this.problems = absent ? [] : [messageOf(error)];
    }
    this.notify();
  }

  private whyNone(): string {
    const { trans } = this;
    if (this.state === 'no-companion') {
      return trans.__(
        "Sidecell's server extension is not loaded. Restart JupyterLab; if that does not help, run: jupyter server extension enable jupyterlab_sidecell"
      );
    }
    if (this.all.length > 0) {
      return trans.__(
        "This task's model has been deleted, or is no longer allowed. Pick another one under the message box."
      );
    }
    const cause =
      this.state === 'failed'
        ? trans.__('The model profiles could not be loaded.')
        : trans.__('No model is set up yet. Add one in the model settings.');
    return [cause, ...this.problems].join(' ');
  }
}

const UNTOLD = {
  contextWindow: null,
  vision: null,
  callsTools: null,
  parameters: null,
  server: null,
  selfHosted: false,
  settled: false
};
