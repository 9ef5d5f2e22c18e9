// Runs real outside agents against a scripted model, where they can reach nothing but loopback.
// Further arguments go to Playwright.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findBrowser } from './browser.mjs';
import { setUp } from './setup.mjs';
import { root, run } from './shell.mjs';

const CACHE = join(root, '.cache', 'agents');
const AGENTS = [
  '@agentclientprotocol/claude-agent-acp@0.117.1',
  '@agentclientprotocol/codex-acp@2.14.1',
  'opencode-ai@1.19.5'
];

setUp('test');
// Claude Code's adapter needs a newer Node than Sidecell does.
if (!existsSync(join(CACHE, 'node'))) {
  run('micromamba', [
    ...['create', '--yes', '--quiet', '--prefix', join(CACHE, 'node')],
    ...['--override-channels', '--channel', 'conda-forge', 'nodejs=22']
  ]);
}
run('npm', ['install', '--silent', '--prefix', CACHE, ...AGENTS]);
run(
  'unshare',
  [
    ...[
      '--map-root-user',
      '--net',
      'sh',
      '-c',
      'ip link set lo up && exec "$@"',
      'sh'
    ],
    ...[
      'playwright',
      'test',
      '--config',
      'ui-tests/agents',
      ...process.argv.slice(2)
    ]
  ],
  { env: { SIDECELL_BROWSER: await findBrowser() } }
);
