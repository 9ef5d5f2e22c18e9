import {
  codeIcon,
  consoleIcon,
  fileIcon,
  folderIcon,
  imageIcon,
  LabIcon,
  listIcon,
  runIcon,
  spreadsheetIcon,
  tagIcon,
  userIcon
} from '@jupyterlab/ui-components';
import { variableIcon } from '../icons';

const ICONS = new Map([
  ['action', runIcon],
  ['cell', codeIcon],
  ['column', spreadsheetIcon],
  ['command', runIcon],
  ['file', fileIcon],
  ['folder', folderIcon],
  ['image', imageIcon],
  ['mode', userIcon],
  ['output', consoleIcon],
  ['selection', codeIcon],
  ['skill', listIcon],
  ['variable', variableIcon]
]);

/** The icon for a kind of attachment or menu entry. */
export function iconOf(kind: string): LabIcon {
  return ICONS.get(kind) ?? tagIcon;
}
