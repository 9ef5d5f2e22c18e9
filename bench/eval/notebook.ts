import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Desk, whileWaiting } from './trial';

/** Opens an empty notebook with a new kernel, in a folder that has nothing else but the table. */
export async function openBeside(table: string, desk: Desk): Promise<void> {
  const { server, sidecell, notebook } = desk;
  server.write(basename(table), readFileSync(table));
  await sidecell.openNotebook([''], { path: notebook });
}

/** Whether the notebook gives the same outputs in a clean kernel. Null if it has no code. */
export async function verify(
  { page, sidecell, notebook }: Desk,
  signal: AbortSignal
): Promise<boolean | null> {
  const cells = await sidecell.cells(notebook);
  if (!cells.some(cell => cell.cell_type === 'code' && cell.source.trim())) {
    return null;
  }
  const verdict = sidecell.command<{ ok: boolean }>('sidecell:verify', {
    path: notebook
  });
  // Verify asks first if a cell writes files, which these cells have already done once.
  const agree = page
    .getByRole('dialog')
    .getByRole('button', { name: 'Verify' });
  await whileWaiting(verdict, signal, async () => {
    if (await agree.isVisible()) {
      await agree.click();
    }
  });
  return !signal.aborted && (await verdict).ok;
}

/** Ends the kernel and removes the files. Resolves with the notebook as it was saved. */
export async function close({
  server,
  sidecell,
  notebook
}: Desk): Promise<string> {
  await sidecell.save(notebook);
  const saved = server.read(notebook);
  const panel = await sidecell.notebook(notebook);
  await panel.evaluate(async panel => {
    await panel.sessionContext.shutdown();
    panel.dispose();
  });
  for (const name of readdirSync(server.root)) {
    rmSync(join(server.root, name), { recursive: true });
  }
  return saved;
}
