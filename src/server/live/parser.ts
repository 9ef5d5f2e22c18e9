import { ServerConnection } from '@jupyterlab/services';
import { parsedSources, Parser } from '../../staleness/names';
import { Companion, CompanionError } from '../companion';

/** Has the companion parse cells. A server without it is asked only once. */
export function serverParser(
  settings = ServerConnection.makeSettings()
): Parser {
  const companion = new Companion(settings);
  let absent: CompanionError | undefined;
  return async sources => {
    if (absent) {
      throw absent;
    }
    try {
      return await companion.json(parsedSources, 'dataflow', {
        method: 'POST',
        body: { sources }
      });
    } catch (error) {
      if (error instanceof CompanionError && error.status === 404) {
        absent = error;
      }
      throw error;
    }
  };
}
