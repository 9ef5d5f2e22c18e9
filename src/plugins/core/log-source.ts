import { JupyterFrontEnd } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { ILoggerRegistry } from '@jupyterlab/logconsole';
import { TranslationBundle } from '@jupyterlab/translation';

const SOURCE = 'Sidecell';

/** Adds a log console source and a command to show it. Returns a function that writes a line. */
export function addLogSource(
  { commands }: JupyterFrontEnd,
  loggers: ILoggerRegistry | null,
  palette: ICommandPalette | null,
  trans: TranslationBundle
): (line: string) => void {
  if (!loggers) {
    return () => undefined;
  }
  const logger = loggers.getLogger(SOURCE);
  logger.level = 'info';
  const command = 'sidecell:show-log';
  commands.addCommand(command, {
    label: trans.__('Show Sidecell Log'),
    describedBy: { args: { type: 'object', properties: {} } },
    async execute() {
      // The console's command toggles it, and takes a source only when it opens.
      if (commands.isToggled('logconsole:open')) {
        await commands.execute('logconsole:open');
      }
      await commands.execute('logconsole:open', { source: SOURCE });
    }
  });
  palette?.addItem({ command, category: 'Sidecell' });
  return data => logger.log({ type: 'text', level: 'info', data });
}
