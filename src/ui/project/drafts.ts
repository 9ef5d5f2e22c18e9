import { PathExt } from '@jupyterlab/coreutils';
import { CompanionError } from '../../server/companion';
import { Opened } from '../../server/project-files';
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
  readonly fileName: string;
  /** These follow a rename. */
  readonly title: string;
  readonly caption: string;
  readonly readOnly: boolean;
  load(): Promise<Opened>;
  /** Resolves with the new revision. Throws a `Conflict` unless it is still at the one given. */
  save(content: Opened): Promise<string>;
  delete(revision: Opened['revision']): Promise<void>;
  check(text: string): Fault[];
}

/** What is stored has changed since the editor read it. */
export class Conflict extends Error {}

const CONFLICT_STATUS = 409;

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
  source: () => Source,
  projects: Projects,
  trans: Translation
): EditableSource {
  const isRooFile = isRoomodes(source());
  return {
    fileName: isRooFile ? 'modes.yaml' : PathExt.basename(source().path),
    get title() {
      return PathExt.basename(source().path);
    },
    get caption() {
      return labelOf(source());
    },
    readOnly: isRooFile,
    async load() {
      const { text, revision } = await projects.files.open(source());
      // The editor uses only "\n". The companion restores the file's own line ends on saving.
      return { text: text.replace(/\r\n?/g, '\n'), revision };
    },
    async save(content) {
      const revision = await projects.files
        .save(source(), content)
        .catch((error: unknown) => {
          const conflicts =
            error instanceof CompanionError && error.status === CONFLICT_STATUS;
          throw conflicts ? new Conflict(error.message) : error;
        });
      await projects.reload();
      return revision;
    },
    async delete(revision) {
      if (revision) {
        await projects.files.delete(source(), revision);
        await projects.reload();
      }
    },
    check: text => faultsIn(source(), text, trans)
  };
}

/** The rules in a notebook's metadata. Their text serves as their revision. */
export function notebookDraft(
  path: () => string,
  projects: Projects,
  trans: Translation
): EditableSource {
  const stored = (): string => projects.notebookFacts(path()).rules;
  const store = async (rules: string): Promise<string> => {
    await projects.setNotebookRules(path(), rules);
    await projects.reload();
    return rules;
  };
  return {
    fileName: 'rules.md',
    get title() {
      return trans.__('Rules in %1', PathExt.basename(path()));
    },
    get caption() {
      return trans.__('Stored in %1, and saved with it', path());
    },
    readOnly: false,
    load: async () => ({ text: stored(), revision: stored() }),
    async save({ text, revision }) {
      if (revision !== stored()) {
        throw new Conflict(
          trans.__(
            'The rules in %1 have changed since you opened them.',
            path()
          )
        );
      }
      return store(text.trim());
    },
    delete: async () => void (await store('')),
    check: () => []
  };
}
