import { Connection } from '../../model/connection';
import { ModelError } from '../../model/model';
import { callsTools } from '../../protocol/trial';
import { ProfileDraft, Profiles } from '../../server/profiles';

export interface Trial {
  works: boolean;
  connection: Connection;
  /** What the profile should remember. */
  failedToolTest: ProfileDraft['failedToolTest'];
}

/** Tests a draft. Where the protocol is left to Sidecell and native calls fail, it tests code blocks. */
export async function tryDraft(
  profiles: Profiles,
  given: ProfileDraft,
  signal: AbortSignal
): Promise<Trial> {
  let draft: ProfileDraft = { ...given, failedToolTest: null };
  const first = await profiles.connectDraft(draft);
  const mayChange = draft.protocol === 'auto' && first.protocol === 'native';
  let works = await callsTools(first, signal).catch((error: unknown) => {
    if (
      mayChange &&
      error instanceof ModelError &&
      error.kind === 'no-native-tools'
    ) {
      return false;
    }
    throw error;
  });
  if (!works && mayChange) {
    draft = { ...draft, failedToolTest: draft.model.trim() };
    works = await callsTools(await profiles.connectDraft(draft), signal);
  }
  // A local server knows the window only now that it has loaded the model.
  const connection = await profiles.connectDraft(draft);
  return {
    works,
    connection,
    failedToolTest: works ? draft.failedToolTest : null
  };
}
