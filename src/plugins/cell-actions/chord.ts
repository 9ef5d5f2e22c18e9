import { Notification } from '@jupyterlab/apputils';
import { CommandRegistry } from '@lumino/commands';
import { Translation } from '../../base/translation';

const COMMAND = 'sidecell:await-key';

/**
 * JupyterLab waits one second for the second key of a shortcut such as Ctrl+K, E, and then types it
 * into the cell. The first key alone is bound to this command, which waits for as long as it takes.
 */
export function addChordCommand(
  commands: CommandRegistry,
  trans: Translation
): void {
  commands.addCommand(COMMAND, {
    label: trans.__('Wait for the Second Key of a Sidecell Shortcut'),
    describedBy: { args: { type: 'object', properties: {} } },
    execute: () => awaitSecondKey(commands, trans)
  });
}

function awaitSecondKey(commands: CommandRegistry, trans: Translation): void {
  const [first = ''] =
    commands.keyBindings.find(it => it.command === COMMAND)?.keys ?? [];
  const hint = Notification.info(
    trans.__(
      '%1 was pressed. Press the second key, or K for the menu.',
      CommandRegistry.formatKeystroke(first)
    ),
    { autoClose: false }
  );
  const waiting = new AbortController();
  const options = { capture: true, signal: waiting.signal };
  const end = (): void => {
    waiting.abort();
    Notification.dismiss(hint);
  };
  const onKey = (event: KeyboardEvent): void => {
    if (CommandRegistry.isModifierKeyPressed(event)) {
      return;
    }
    end();
    const keys = [first, CommandRegistry.keystrokeForKeydownEvent(event)];
    const binding = commands.keyBindings.find(
      it =>
        it.keys.join() === keys.join() &&
        document.activeElement?.closest(it.selector)
    );
    if (binding) {
      event.preventDefault();
      event.stopPropagation();
      if (commands.isEnabled(binding.command, binding.args)) {
        void commands.execute(binding.command, binding.args);
      }
    }
  };
  window.addEventListener('keydown', onKey, options);
  window.addEventListener('pointerdown', end, options);
}
