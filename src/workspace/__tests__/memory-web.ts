import { Refusal } from '../../base/errors';
import { Fetched, Web } from '../web';

/** Records fetches, and answers them as a test has scripted. */
export class MemoryWeb implements Web {
  readonly fetches: string[] = [];
  /** By URL. Any other is not found. */
  readonly pages = new Map<string, Fetched>();

  async fetch(url: string): Promise<Fetched> {
    this.fetches.push(url);
    const page = this.pages.get(url);
    if (!page) {
      throw new Refusal(`${url} answered 404 Not Found.`);
    }
    return page;
  }
}
