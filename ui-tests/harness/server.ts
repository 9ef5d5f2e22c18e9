import { ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { AddressInfo, createServer } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { expect } from '@playwright/test';

export const CHECKOUT = resolve(__dirname, '../..');
/** An environment in which a built wheel is installed, to test that instead of the checkout. */
export const INSTALLED = process.env.SIDECELL_TEST_VENV;
export const BIN = join(
  INSTALLED ?? join(CHECKOUT, '.venv'),
  process.platform === 'win32' ? 'Scripts' : 'bin'
);
export const PYTHON = join(BIN, 'python');

/** What a developer's shell may hold that must not reach a test. */
const NOT_INHERITED = /^(SIDECELL|JUPYTER|OLLAMA)|_(API_KEY|TOKEN|PROXY)$/i;

export interface ServerSetup {
  /** Added to the server's environment. An undefined value removes a variable. */
  env?: Record<string, string | undefined>;
  /** Added to the server's configuration, by class: `{ ServerApp: { base_url: '/user/a/' } }`. */
  config?: Record<string, Record<string, unknown>>;
}

/** JupyterLab with this checkout's Sidecell, token authentication and folders of its own. */
export class JupyterServer {
  readonly token = randomUUID();
  /** With the base URL, and without a final slash. */
  url = '';
  /** What the server has printed since the last `reset`. */
  log = '';
  private readonly home = fs.realpathSync(
    fs.mkdtempSync(join(tmpdir(), 'sidecell-test-'))
  );
  readonly root = this.folder('root');
  /** Stands for the user's home folder. */
  readonly userFolder = this.folder('user');
  readonly configDir = this.folder('config');
  readonly dataDir = this.folder('data');
  /** The environment that it was started in. */
  env: NodeJS.ProcessEnv = {};
  private process?: ChildProcess;
  private setup: ServerSetup = {};

  static async start(setup: ServerSetup): Promise<JupyterServer> {
    const server = new JupyterServer();
    await server.launch(setup).catch(async error => {
      await server.stop();
      throw new Error(`JupyterLab did not start:\n${server.log}`, {
        cause: error
      });
    });
    return server;
  }

  /** An authenticated request to a route such as `api/sessions`. */
  fetch(route: string, init: RequestInit = {}): Promise<Response> {
    return fetch(`${this.url}/${route}`, {
      ...init,
      headers: { Authorization: `token ${this.token}`, ...init.headers }
    });
  }

  /** Writes a file at a path from the server root, or an absolute one. Objects become JSON. */
  write(path: string, content: string | Buffer | object): void {
    const file = resolve(this.root, path);
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(
      file,
      typeof content === 'string' || Buffer.isBuffer(content)
        ? content
        : JSON.stringify(content)
    );
  }

  read(path: string): string {
    return fs.readFileSync(resolve(this.root, path), 'utf8');
  }

  /** Ends every kernel and terminal, and removes every file, setting and task. */
  async reset(): Promise<void> {
    const { status } = await this.fetch('test/running', { method: 'DELETE' });
    expect(status, this.log).toBe(204);
    for (const folder of [this.root, this.configDir, this.dataDir]) {
      for (const name of fs.readdirSync(folder)) {
        // The server may still be answering the closed page's last request.
        const patiently = { recursive: true, force: true, maxRetries: 5 };
        await fs.promises.rm(join(folder, name), patiently);
      }
    }
    this.log = '';
  }

  get pid(): number | undefined {
    return this.process?.pid;
  }

  /** Kills the server, and starts one with the same folders at another address. */
  async crashAndRestart(): Promise<void> {
    this.process?.kill('SIGKILL');
    await once(this.process!, 'exit');
    fs.rmSync(this.folder('share/labextensions'), { recursive: true });
    await this.launch(this.setup);
  }

  async stop(): Promise<void> {
    if (this.process?.exitCode === null) {
      this.process.kill();
      await once(this.process, 'exit');
    }
    fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  private folder(name: string): string {
    const path = join(this.home, name);
    fs.mkdirSync(path, { recursive: true });
    return path;
  }

  private async launch({ env, config }: ServerSetup): Promise<void> {
    this.setup = { env, config };
    const port = await freePort();
    const base = String(config?.ServerApp?.base_url ?? '/');
    this.url = `http://127.0.0.1:${port}${base}`.replace(/\/$/, '');
    if (!INSTALLED) {
      fs.symlinkSync(
        join(CHECKOUT, 'jupyterlab_sidecell', 'labextension'),
        join(this.folder('share/labextensions'), 'jupyterlab-sidecell'),
        'junction'
      );
    }
    const given = {
      ...config,
      ServerApp: { port, root_dir: this.root, ...config?.ServerApp }
    };
    this.env = { ...this.environment(), ...env };
    // Run as a module from here, Python finds this checkout's companion before an installed one.
    const child = spawn(
      PYTHON,
      ['-m', 'jupyterlab', '--config', join(__dirname, 'server_config.py')],
      {
        cwd: INSTALLED ? this.home : CHECKOUT,
        env: { ...this.env, TEST_CONFIG: JSON.stringify(given) }
      }
    );
    this.process = child;
    child.stdout.on('data', data => (this.log += data));
    child.stderr.on('data', data => (this.log += data));
    const answers = () =>
      this.fetch('api/status').then(
        ({ ok }) => ok,
        () => false
      );
    await expect
      .poll(async () => child.exitCode !== null || answers(), {
        intervals: [100],
        timeout: 120_000
      })
      .toBe(true);
    expect(child.exitCode).toBeNull();
  }

  private environment(): NodeJS.ProcessEnv {
    return {
      ...Object.fromEntries(
        Object.entries(process.env).filter(
          ([name]) => !NOT_INHERITED.test(name)
        )
      ),
      PATH: [BIN, process.env.PATH].join(delimiter),
      // The server reads the home folder's credential files, to mask their secrets.
      HOME: this.userFolder,
      XDG_CACHE_HOME: process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'),
      IPYTHONDIR: this.folder('ipython'),
      JUPYTER_CONFIG_DIR: this.configDir,
      JUPYTER_DATA_DIR: this.dataDir,
      JUPYTER_PATH: this.folder('share'),
      JUPYTER_RUNTIME_DIR: this.folder('runtime'),
      JUPYTER_TOKEN: this.token
    };
  }
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
