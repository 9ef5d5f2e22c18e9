/** Each kind of host, started as its administrator would start it. */
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { CACHE, freeOrigin, Machine, program } from './machine';

/** One user's Jupyter server, whose root is their home folder. */
export class Site {
  constructor(
    readonly root: string,
    /** With the base URL, and without a final slash. */
    public url: string,
    readonly app: 'lab' | 'notebook' = 'lab',
    /** Absent under a hub. */
    readonly token?: string
  ) {
    this.write(
      '.jupyter/jupyter_server_config.py',
      beside('jupyter_server_config.py')
    );
    this.configure('@jupyterlab/apputils-extension/notification', {
      fetchNews: 'false'
    });
    // Its animation takes much of a slow machine.
    this.write('.jupyter/labconfig/page_config.json', {
      disabledExtensions: { '@jupyterlab/apputils-extension:splash': true }
    });
  }

  /** The page that shows a notebook. */
  pageOf(path: string): string {
    const route = this.app === 'lab' ? 'lab/tree' : 'notebooks';
    return `${this.url}/${route}/${path}`;
  }

  configure(plugin: string, settings: object): void {
    const file = `.jupyter/lab/user-settings/${plugin}.jupyterlab-settings`;
    this.write(file, settings);
  }

  write(path: string, content: string | Buffer | object): void {
    const file = resolve(this.root, path);
    const plain = typeof content === 'string' || Buffer.isBuffer(content);
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, plain ? content : JSON.stringify(content));
  }

  read(path: string): string {
    return fs.readFileSync(resolve(this.root, path), 'utf8');
  }

  fetch(route: string): Promise<Response> {
    const headers = { Authorization: `token ${this.token}` };
    return fetch(`${this.url}/${route}`, { headers });
  }
}

function beside(name: string): string {
  return fs.readFileSync(join(__dirname, name), 'utf8');
}

export interface JupyterOptions {
  app?: Site['app'];
  baseUrl?: string;
  args?: string[];
  env?: Record<string, string>;
  /** The name of the home folder. */
  user?: string;
}

/** `environment` is a name in the cache, or the path of a virtual environment. */
export async function startJupyter(
  machine: Machine,
  environment: string,
  { app = 'lab', baseUrl = '', args = [], env, user = 'home' }: JupyterOptions
): Promise<Site> {
  const { origin, port } = await freeOrigin();
  const token = randomUUID();
  const site = new Site(machine.folder(user), origin + baseUrl, app, token);
  await machine.start({
    command: [
      resolve(CACHE, environment, 'bin', `jupyter-${app}`),
      ...['--no-browser', '--ip=127.0.0.1', `--port=${port}`],
      ...[`--ServerApp.base_url=${baseUrl}/`, ...args]
    ],
    home: site.root,
    url: `${site.url}/api`,
    env: { JUPYTER_TOKEN: token, ...env }
  });
  return site;
}

/** From now on the site is reached through nginx. Its base URL must be `/jupyter`. */
export async function putNginxBefore(
  machine: Machine,
  site: Site
): Promise<void> {
  const { origin, port } = await freeOrigin();
  const home = machine.folder('nginx');
  const config = beside('nginx.conf')
    .replace('{{port}}', port)
    .replace('{{jupyter}}', new URL(site.url).origin);
  fs.writeFileSync(join(home, 'nginx.conf'), config);
  site.url = `${origin}/jupyter`;
  await machine.start({
    command: [
      program('programs', 'nginx'),
      ...['-p', home, '-c', 'nginx.conf', '-e', 'stderr']
    ],
    home,
    url: `${site.url}/api`
  });
}

/** Gives the hub's URL. A user's home folder is `hub/NAME`. A `token` may start and use the server of the user ada. */
export async function startHub(machine: Machine, token = ''): Promise<string> {
  const [front, hub, proxy] = [
    await freeOrigin(),
    await freeOrigin(),
    await freeOrigin()
  ].map(url => url.origin);
  await machine.start({
    command: [
      program('newest', 'jupyterhub'),
      `--config=${join(__dirname, 'jupyterhub_config.py')}`,
      `--JupyterHub.bind_url=${front}`,
      `--JupyterHub.hub_bind_url=${hub}`,
      `--ConfigurableHTTPProxy.api_url=${proxy}`
    ],
    home: machine.folder('hub'),
    url: `${front}/hub/health`,
    env: {
      TEST_TOKEN: token,
      TEST_PROXY: join(CACHE, 'proxy/node_modules/.bin/configurable-http-proxy')
    }
  });
  return front;
}

/**
 * Gives the URL of a Kernel Gateway that works in the folder `gateway`. Its kernels find
 * `elsewhere` in place of the folder `hidden`, as they would on another machine.
 */
export async function startGateway(
  machine: Machine,
  disk?: { hidden: string; elsewhere: string }
): Promise<string> {
  const { origin, port } = await freeOrigin();
  const ownMounts = disk
    ? [
        ...['unshare', '--map-root-user', '--mount', 'sh', '-c'],
        'mount --bind "$0" "$1" && shift && exec "$@"',
        ...[disk.elsewhere, disk.hidden]
      ]
    : [];
  await machine.start({
    command: [
      ...ownMounts,
      program('gateway', 'jupyter-kernelgateway'),
      ...['--KernelGatewayApp.ip=127.0.0.1', `--KernelGatewayApp.port=${port}`],
      '--JupyterWebsocketPersonality.list_kernels=True'
    ],
    home: machine.folder('gateway'),
    url: `${origin}/api`
  });
  return origin;
}
