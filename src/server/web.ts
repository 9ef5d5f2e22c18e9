import { fetched, Fetched, Web } from '../workspace/web';
import { Companion } from './companion';
import { asRefusal } from './refusals';

/** Web pages, through the companion. */
export class ServerWeb implements Web {
  constructor(private readonly companion: Companion) {}

  fetch(url: string, signal: AbortSignal): Promise<Fetched> {
    return this.companion
      .json(fetched, 'outside/page', { method: 'POST', body: { url }, signal })
      .catch(asRefusal);
  }
}
