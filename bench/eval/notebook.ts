import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Session, SessionAPI } from '@jupyterlab/services';
import { z } from 'zod';
import { saved } from '../../ui-tests/harness/nbformat';
import { notebookOf } from '../../ui-tests/harness/notebook';
import { settingsOf } from './profile';
import { Desk, sidecell } from './trial';

const verdicts = z.array(z.object({ ok: z.boolean() })).nullable();

/**
 * Makes an empty notebook in a folder that has nothing else but the table. Its kernel is started
 * here, so that it outlasts a command that ends at a question.
 */
export function startBeside(
  table: string,
  { server, notebook }: Desk
): Promise<Session.IModel> {
  server.write(basename(table), readFileSync(table));
  server.write(notebook, notebookOf(['']));
  return SessionAPI.startSession(
    {
      path: notebook,
      name: notebook,
      type: 'notebook',
      kernel: { name: 'python3' }
    },
    settingsOf(server)
  );
}

/** Whether the notebook gives the same outputs in a clean kernel. Null if it has no code. */
export async function verify(
  desk: Desk,
  signal: AbortSignal
): Promise<boolean | null> {
  const cells: { cell_type: string; source: string }[] = saved(
    desk.server,
    desk.notebook
  ).cells;
  if (!cells.some(cell => cell.cell_type === 'code' && cell.source.trim())) {
    return null;
  }
  // Whatever these cells do outside the kernel, they have already done once.
  const printed = await sidecell(
    desk,
    ['verify', desk.notebook, '--yes'],
    signal
  );
  return verdicts.parse(printed)?.[0].ok ?? false;
}

/** Removes the files, and gives the notebook as it was saved. */
export function clear({ server, notebook }: Desk): string {
  const content = server.read(notebook);
  for (const name of readdirSync(server.root)) {
    rmSync(join(server.root, name), { recursive: true });
  }
  return content;
}
