import { PathExt } from '@jupyterlab/coreutils';
import { Projects } from '../../server/projects';
import { parseModes } from '../../modes/modes-file';
import { parseRule } from '../../modes/rule-file';
import { parseSkill } from '../../modes/skill-file';
import {
  Fault,
  isMcpFile,
  isRoomodes,
  labelOf,
  Source
} from '../../modes/source';
import { messageOf } from '../../base/errors';
import { Translation } from '../../base/translation';

/** Something that the editor can open: a project file, or the rules in a notebook. */
export interface EditableSource {
  /** Its extension decides the highlighting. */
  fileName: string;
  title: string;
  caption: string;
  readOnly: boolean;
  /** Returns the stored text. A later `save` is refused if the file has changed since. */
  load(): Promise<string>;
  save(text: string): Promise<void>;
  delete(): Promise<void>;
  check(text: string): Fault[];
}

function jsonFaults(text: string): Fault[] {
  try {
    JSON.parse(text);
    return [];
  } catch (error) {
    const reason = messageOf(error);
    return [{ line: Number(/line (\d+)/.exec(reason)?.[1] ?? 1), reason }];
  }
}

function faultsIn(source: Source, text: string, trans: Translation): Fault[] {
  const { path } = source;
  if (isMcpFile(source)) {
    return jsonFaults(text);
  }
  if (/(^|\/)(modes\.ya?ml|\.roomodes)$/.test(path)) {
    return parseModes(text, source, trans).faults;
  }
  const { fault } = /\/skill\.md$/i.test(path)
    ? parseSkill(text, path, trans)
    : parseRule(text, trans);
  return fault ? [fault] : [];
}

export function fileDraft(
  source: Source,
  projects: Projects,
  trans: Translation
): EditableSource {
  const name = PathExt.basename(source.path);
  const isRooFile = isRoomodes(source);
  let revision: string | null = null;
  return {
    fileName: isRooFile ? 'modes.yaml' : name,
    title: name,
    caption: labelOf(source),
    readOnly: isRooFile,
    async load() {
      const opened = await projects.files.open(source);
      revision = opened.revision;
      // The editor uses only "\n". The companion restores the file's own line ends on saving.
      return opened.text.replace(/\r\n?/g, '\n');
    },
    async save(text) {
      revision = await projects.files.save(source, { text, revision });
      await projects.reload();
    },
    async delete() {
      if (revision) {
        await projects.files.delete(source, revision);
        await projects.reload();
      }
    },
    check: text => faultsIn(source, text, trans)
  };
}

export function notebookDraft(
  path: string,
  projects: Projects,
  trans: Translation
): EditableSource {
  const save = async (text: string): Promise<void> => {
    await projects.setNotebookRules(path, text.trim());
    await projects.reload();
  };
  return {
    fileName: 'rules.md',
    title: trans.__('Rules in %1', PathExt.basename(path)),
    caption: trans.__('Stored in %1, and saved with it', path),
    readOnly: false,
    load: async () => projects.notebookFacts(path).rules,
    save,
    delete: () => save(''),
    check: () => []
  };
}
