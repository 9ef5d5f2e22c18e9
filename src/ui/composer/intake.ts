import { Notebook, NotebookPanel } from '@jupyterlab/notebook';
import type { Drag } from '@lumino/dragdrop';
import { ClipboardEvent } from 'react';
import { z } from 'zod';
import { CELLS_MIME } from '../../lab/copied-cells';
import { editorPlace } from '../../lab/editor-place';
import { parseJson } from '../../base/json';
import { messageOf } from '../../base/errors';
import { Translation } from '../../base/translation';
import { PanelServices } from '../services';
import { attachmentOf } from './local-file';

const PATHS_MIME = 'application/x-jupyter-icontents';
const OVER = 'jp-mod-dropTarget';

const cellIds = z
  .array(z.object({ id: z.string(), cell_type: z.string() }))
  .transform(cells => cells.map(({ id }) => id));

/** Turns what is pasted, dropped or picked into chips of one notebook's draft. */
export class Intake {
  constructor(
    private readonly services: PanelServices,
    private readonly notebook: string,
    private readonly trans: Translation
  ) {}

  /** Attaches pasted cells and files. Plain text is left to the text box. */
  paste(event: ClipboardEvent): void {
    const { copiedCells, drafts } = this.services;
    const { clipboardData: data } = event;
    const text = data.getData('text/plain');
    const copied = copiedCells.take();
    const ids =
      copied &&
      (cellIds.safeParse(parseJson(text)).data ??
        cellIds.safeParse(copied.cells).data);
    // Spreadsheets copy a picture of the cells along with their text. Prefer the text.
    const isRichText = text !== '' && data.types.includes('text/html');
    if (ids) {
      event.preventDefault();
      void drafts.attachCells(this.notebook, ids, copied.path);
    } else if (data.files.length > 0 && !isRichText) {
      event.preventDefault();
      void this.attachFiles([...data.files]);
    }
  }

  /** Accepts drops on `zone`, and follows the open file. Returns a function that stops listening. */
  listen(zone: Element): () => void {
    const ended = new AbortController();
    const on = (types: string[], listener: (event: Event) => void): void =>
      types.forEach(type =>
        zone.addEventListener(type, listener, { signal: ended.signal })
      );
    const claim = (event: Event): (() => Promise<void>) | undefined => {
      const attach = this.actionFor(event);
      if (attach) {
        event.preventDefault();
        event.stopPropagation();
      }
      return attach;
    };
    on(['dragenter', 'dragover', 'lm-dragenter', 'lm-dragover'], event =>
      zone.classList.toggle(OVER, claim(event) !== undefined)
    );
    on(['dragleave', 'lm-dragleave', 'drop', 'lm-drop'], () =>
      zone.classList.remove(OVER)
    );
    on(['drop', 'lm-drop'], event => {
      const attach = claim(event);
      if (attach) {
        void attach();
        zone
          .querySelector<HTMLElement>('.jp-sidecell-composer textarea')
          ?.focus();
      }
    });
    on(['focusin'], ({ target }) => {
      if (
        target instanceof Element &&
        target.closest('.jp-sidecell-composer')
      ) {
        const { app, drafts } = this.services;
        drafts.of(this.notebook).followEditor(editorPlace(app.shell));
      }
    });
    return () => ended.abort();
  }

  async attachFiles(files: readonly File[]): Promise<void> {
    const draft = this.services.drafts.of(this.notebook);
    const faults = new Set<string | undefined>();
    for (const file of files) {
      try {
        draft.attach(await attachmentOf(file, this.trans));
        faults.add(draft.fault);
      } catch (error) {
        faults.add(
          this.trans.__(
            '%1 cannot be attached. %2',
            file.name,
            messageOf(error)
          )
        );
      }
    }
    draft.report([...faults].filter(Boolean).join(' ') || undefined);
  }

  /** What dropping would do, if anything. */
  private actionFor(event: Event): (() => Promise<void>) | undefined {
    if (event.type.startsWith('lm-')) {
      const drag = event as Drag.Event;
      const action = this.jupyterAction(drag);
      drag.dropAction = action ? drag.proposedAction : drag.dropAction;
      return action;
    }
    const data = (event as DragEvent).dataTransfer;
    return data?.types.includes('Files')
      ? () => this.attachFiles([...data.files])
      : undefined;
  }

  private jupyterAction(drag: Drag.Event): (() => Promise<void>) | undefined {
    const { drafts } = this.services;
    const source: unknown = drag.source;
    const panel = source instanceof Notebook && source.parent;
    const ids = cellIds.safeParse(drag.mimeData.getData(CELLS_MIME)).data;
    if (ids && panel instanceof NotebookPanel) {
      return () => drafts.attachCells(this.notebook, ids, panel.context.path);
    }
    const { contents } = this.services.app.serviceManager;
    const local = (path: string): string => contents.localPath(path);
    const paths = z
      .array(z.string())
      .safeParse(drag.mimeData.getData(PATHS_MIME)).data;
    return paths && (() => drafts.attachFiles(this.notebook, paths.map(local)));
  }
}
