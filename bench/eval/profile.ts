import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { ServerConnection } from '@jupyterlab/services';
import { Companion } from '../../src/server/companion';
import { Profiles } from '../../src/server/profiles';
import { chat } from '../../src/model/chat';
import { messages } from '../../src/model/messages';
import { Profile } from '../../src/model/profile';
import { responses } from '../../src/model/responses';
import { loadWire } from '../../src/model/wires';
import { english } from '../../src/base/translation';
import { JupyterServer, PYTHON } from '../../ui-tests/harness/server';

// Playwright compiles no TypeScript that is imported on demand.
loadWire.chat = async () => chat;
loadWire.messages = async () => messages;
loadWire.responses = async () => responses;

const PROFILE_VARIABLE = /^SIDECELL_(?!EVAL_)/;
const NEEDED_BY_ANY = /_(API_KEY|PROXY)$/i;

/** The user's own variables, in place of those with which tests reach the scripted model. */
export function modelVariables(
  name: string | undefined
): Record<string, string | undefined> {
  const own = Object.entries(process.env).filter(([key]) =>
    PROFILE_VARIABLE.test(key) ? !name : NEEDED_BY_ANY.test(key)
  );
  return {
    SIDECELL_BASE_URL: undefined,
    SIDECELL_MODEL: undefined,
    ...Object.fromEntries(own)
  };
}

export function settingsOf({
  url,
  token
}: JupyterServer): ServerConnection.ISettings {
  const wsUrl = url.replace(/^http/, 'ws');
  return ServerConnection.makeSettings({ baseUrl: url, wsUrl, token });
}

export function profilesOf(server: JupyterServer): Profiles {
  return new Profiles(new Companion(settingsOf(server)), english);
}

/** Makes one of the user's profiles the server's default, under a protocol. The user's own file is only read. */
export async function chooseProfile(
  server: JupyterServer,
  name: string | undefined,
  protocol: Profile['protocol']
): Promise<Profile> {
  lendModels(server);
  const profiles = profilesOf(server);
  await profiles.refresh();
  const chosen = name
    ? profiles.all.find(profile => profile.name === name)
    : profiles.find();
  if (!chosen || profiles.problems.length > 0) {
    const names = profiles.all.map(profile => profile.name).join(', ');
    throw new Error(
      profiles.problems.join(' ') ||
        (names
          ? `There is no profile "${name}". The saved ones are: ${names}.`
          : 'No model is set up. Save a profile, or set SIDECELL_BASE_URL and SIDECELL_MODEL.')
    );
  }
  await profiles.save({ ...chosen, protocol });
  if (!chosen.fromEnvironment) {
    await profiles.setDefault(chosen.id);
  }
  return chosen;
}

/** The server has a data folder of its own, so that no task of the run joins the user's history. */
function lendModels(server: JupyterServer): void {
  const ask = ['-m', 'jupyter', '--data-dir'];
  const from = join(execFileSync(PYTHON, ask).toString().trim(), 'sidecell');
  const to = join(server.dataDir, 'sidecell');
  fs.mkdirSync(to, { recursive: true });
  if (fs.existsSync(join(from, 'profiles.json'))) {
    fs.copyFileSync(join(from, 'profiles.json'), join(to, 'profiles.json'));
  }
  if (fs.existsSync(join(from, 'embedded'))) {
    fs.rmSync(join(to, 'embedded'), { recursive: true, force: true });
    fs.symlinkSync(join(from, 'embedded'), join(to, 'embedded'), 'junction');
  }
}
