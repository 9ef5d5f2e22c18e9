import type { ISessionContext } from '@jupyterlab/apputils';
import { withOverrides } from '../../base/overrides';
import { RunMetadata } from '../../notebook/kernel';

/** The same session, whose execute requests also carry `added`. A cell executor takes no metadata. */
export function sendingMetadata(
  context: ISessionContext,
  added: RunMetadata
): ISessionContext {
  const { session } = context;
  const own = session?.kernel;
  if (!own) {
    return context;
  }
  const kernel = withOverrides(own, {
    requestExecute: (content, disposeOnDone, metadata) =>
      own.requestExecute(content, disposeOnDone, { ...metadata, ...added })
  });
  return withOverrides(context, {
    session: withOverrides(session, { kernel })
  });
}
