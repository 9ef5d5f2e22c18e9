import { DisposableDelegate, IDisposable } from '@lumino/disposable';
import {
  ICellTool,
  IFunctionTool,
  IMentionSource,
  IMode,
  IPromptSection,
  ISidecellRegistry
} from '../../tokens';
import { Observable } from '../../base/observable';

/** What other extensions have added, unchecked. `Additions` validates it when the agent loads. */
export class Registry extends Observable implements ISidecellRegistry {
  readonly tools = new Set<ICellTool | IFunctionTool>();
  readonly modes = new Set<IMode>();
  readonly sections = new Set<IPromptSection>();
  readonly mentionSources = new Set<IMentionSource>();

  addTool(tool: ICellTool | IFunctionTool): IDisposable {
    return this.add(this.tools, tool);
  }

  addMode(mode: IMode): IDisposable {
    return this.add(this.modes, mode);
  }

  addPromptSection(section: IPromptSection): IDisposable {
    return this.add(this.sections, section);
  }

  addMentionSource(source: IMentionSource): IDisposable {
    return this.add(this.mentionSources, source);
  }

  private add<Item>(items: Set<Item>, item: Item): IDisposable {
    items.add(item);
    this.notify();
    return new DisposableDelegate(() => {
      items.delete(item);
      this.notify();
    });
  }
}
