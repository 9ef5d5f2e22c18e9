import { Kernel } from '@jupyterlab/services';

const UNRECORDED = {
  store_history: false,
  allow_stdin: false,
  stop_on_error: false
};

/**
 * IPython hides a value if the last cell in its history ends in a semicolon, which for code
 * without history is someone else's cell. This lifts that for the next run only.
 */
const SHOW_VALUE = `
from IPython import get_ipython
shell = get_ipython()
def restore(result):
    vars(shell.displayhook).pop("quiet", None)
    shell.events.unregister("post_run_cell", restore)
shell.displayhook.quiet = lambda: False
shell.events.register("post_run_cell", restore)
`;

/** Sends code without history or stdin, whose failure does not abort the user's queued cells. */
export async function sendScratch(
  connection: Kernel.IKernelConnection,
  language: string,
  code: string
): Promise<void> {
  if (language === 'python') {
    connection.requestExecute({
      ...UNRECORDED,
      silent: true,
      code: `__import__("builtins").exec(${JSON.stringify(SHOW_VALUE)}, {})`
    });
  }
  await connection.requestExecute({ ...UNRECORDED, code }).done;
}
