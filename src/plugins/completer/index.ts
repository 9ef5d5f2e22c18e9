import { JupyterFrontEndPlugin } from '@jupyterlab/application';
import {
  CompletionHandler,
  ICompletionProviderManager,
  IInlineCompletionContext,
  IInlineCompletionList,
  IInlineCompletionProvider
} from '@jupyterlab/completer';
import { NotebookPanel } from '@jupyterlab/notebook';
import { ISettingRegistry } from '@jupyterlab/settingregistry';
import { JSONObject } from '@lumino/coreutils';
import { logoIcon } from '../../ui/icons';
import { ICore } from '../core/token';

const DEFAULTS = {
  enabled: false,
  profile: '',
  debouncerDelay: 400,
  timeout: 10_000
};

/** Loads no code until the user has enabled it and a completion is requested. */
class Provider implements IInlineCompletionProvider {
  readonly identifier = 'jupyterlab-sidecell';
  readonly name = 'Sidecell';
  readonly icon = logoIcon;
  private settings = DEFAULTS;
  private latest = new AbortController();

  constructor(private readonly core: ICore) {}

  get schema(): ISettingRegistry.IProperty {
    const { trans } = this.core.application;
    const profile = {
      type: 'string' as const,
      title: trans.__('Model profile'),
      description: trans.__(
        "The name of one of Sidecell's model profiles, or nothing for the default one. While you type, it is sent the nearby cells and the names of variables and columns."
      )
    };
    return { properties: { profile }, default: DEFAULTS };
  }

  configure(settings: JSONObject): void {
    this.settings = { ...DEFAULTS, ...settings };
    this.latest.abort();
  }

  async fetch(
    { text, offset }: CompletionHandler.IRequest,
    { widget }: IInlineCompletionContext
  ): Promise<IInlineCompletionList> {
    this.latest.abort();
    const { enabled, profile, timeout } = this.settings;
    const panel = widget instanceof NotebookPanel ? widget : undefined;
    const cell = panel?.content.activeCell;
    // Edits by the agent or a collaborator also trigger a request, so require the focus.
    if (!enabled || !panel || !cell?.editor?.hasFocus()) {
      return { items: [] };
    }
    const asked = (this.latest = new AbortController());
    const cancel = (): void => asked.abort();
    const { model } = cell;
    model.contentChanged.connect(cancel);
    cell.node.addEventListener('focusout', cancel, { signal: asked.signal });
    const timer = setTimeout(cancel, timeout);
    try {
      const { suggest } = await import('./suggest');
      const request = { cellId: model.id, text, offset, profile };
      return {
        items: await suggest(
          await this.core.load(),
          panel,
          request,
          asked.signal
        )
      };
    } finally {
      clearTimeout(timer);
      model.contentChanged.disconnect(cancel);
      cancel();
    }
  }
}

export const completer: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-sidecell:completer',
  description: "Offers a model's suggestions to the inline completer.",
  autoStart: true,
  requires: [ICore],
  optional: [ICompletionProviderManager],
  activate(_, core: ICore, manager: ICompletionProviderManager | null) {
    manager?.registerInlineProvider(new Provider(core));
  }
};
