import { z } from 'zod';
import { Workspace } from '../../workspace/workspace';
import { cellKey, cellSource } from '../mentions/cells';
import { fileSource, pathFrom } from '../mentions/files';
import { MentionSource } from '../mentions/mention';
import { DraftOptions, MessageDraft } from './message-draft';

const REMEMBERED = 50;

interface Options extends Omit<DraftOptions, 'workspace'> {
  workspace: (path: string) => Workspace;
}

/** Each notebook's unsent message, and the messages already sent from this browser tab. */
export class Drafts {
  /** Keyed by workspace rather than path, because a workspace follows a rename. */
  private readonly open = new Map<Workspace, MessageDraft>();

  constructor(private readonly options: Options) {}

  get sources(): readonly MentionSource[] {
    return this.options.sources();
  }

  /** The sent messages as they were typed, oldest first. */
  get sent(): string[] {
    return this.options.stash.read('sent', z.array(z.string())) ?? [];
  }

  remember(text: string): void {
    const others = this.sent.filter(other => other !== text);
    this.options.stash.write('sent', [...others, text].slice(-REMEMBERED));
  }

  of(notebook: string): MessageDraft {
    for (const [{ path }, draft] of this.open) {
      if (path === notebook) {
        return draft;
      }
    }
    const workspace = this.options.workspace(notebook);
    const draft = new MessageDraft({ ...this.options, workspace });
    this.open.set(workspace, draft);
    return draft;
  }

  /** Attaches cells of the notebook at `from` to the draft for `notebook`. */
  async attachCells(
    notebook: string,
    ids: readonly string[],
    from = notebook
  ): Promise<void> {
    const name = { kind: 'cell', label: this.options.trans.__('Cell') };
    const other = from === notebook ? undefined : from;
    await Promise.all(
      ids.map(id =>
        this.of(notebook).mention(
          { source: cellSource.id, key: cellKey(id, other) },
          name
        )
      )
    );
  }

  /** Attaches files or folders by their paths from the server root. */
  async attachFiles(notebook: string, paths: readonly string[]): Promise<void> {
    await Promise.all(
      paths.map(path => {
        const key = pathFrom(notebook, path);
        return this.of(notebook).mention(
          { source: fileSource.id, key },
          { kind: 'file', label: key }
        );
      })
    );
  }
}
