import { Kernel } from '@jupyterlab/services';

const UNRECORDED = {
  store_history: false,
  allow_stdin: false,
  stop_on_error: false
};

/**
 * Sends code without history or stdin, whose failure does not abort the user's queued cells.
 * In Python, the names that it assigns do not outlast it.
 */
export async function sendScratch(
  connection: Kernel.IKernelConnection,
  language: string,
  code: string
): Promise<void> {
  if (language === 'python') {
    const { HELPERS } = await import('../helper-sources');
    const source = `${HELPERS.python.sources['scratch.py']}\nScratchRun(code)`;
    const scope = JSON.stringify({ code });
    connection.requestExecute({
      ...UNRECORDED,
      silent: true,
      code: `__import__("builtins").exec(${JSON.stringify(source)}, ${scope})`
    });
  }
  await connection.requestExecute({ ...UNRECORDED, code }).done;
}
