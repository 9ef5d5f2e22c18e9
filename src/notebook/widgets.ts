import * as z from 'zod/mini';
import type { KernelMessage } from './collector';
import { Output } from './output';

export const WIDGET_VIEW = 'application/vnd.jupyter.widget-view+json';
/** What a widget shows, as HTML. No notebook stores this. */
export const WIDGET_TEXT = 'text/vnd.sidecell.widget';

const MOST_SHOWN = 200;
/** What is typed into these may be a key or a password. */
const TYPED_INTO = ['Text', 'Textarea', 'Password', 'Combobox'];

const state = z.partial(
  z.object({
    _model_name: z.string(),
    _options_labels: z.array(z.unknown()),
    children: z.array(z.unknown()),
    description: z.unknown(),
    index: z.unknown(),
    max: z.unknown(),
    value: z.unknown()
  })
);
const update = z.object({
  comm_id: z.string(),
  data: z.object({
    state: z.optional(state),
    /** All widgets at once, which a page asks for when it loads. */
    states: z.optional(z.record(z.string(), z.object({ state })))
  })
});
const view = z.object({ model_id: z.string() });

type State = z.infer<typeof state>;

/** The states of a kernel's ipywidgets, followed through its messages. An output holds only a widget's id. */
export class Widgets {
  private readonly states = new Map<string, State>();

  /** Takes a message in either direction. */
  follow({ header: { msg_type: type }, content }: KernelMessage): void {
    const message = type.startsWith('comm_') && update.safeParse(content).data;
    if (!message) {
      return;
    }
    const { comm_id: id, data } = message;
    if (type === 'comm_close') {
      this.states.delete(id);
    } else if (data.state) {
      this.states.set(id, { ...this.states.get(id), ...data.state });
    }
    for (const [other, { state }] of Object.entries(data.states ?? {})) {
      this.states.set(other, state);
    }
  }

  clear(): void {
    this.states.clear();
  }

  /** Adds to each widget's output what the widget shows now. */
  withText(outputs: Output[]): Output[] {
    return outputs.map(output => {
      if (!('data' in output && WIDGET_VIEW in output.data)) {
        return output;
      }
      const id = view.safeParse(output.data[WIDGET_VIEW]).data?.model_id;
      const html = id && this.htmlOf(id, new Set());
      return html
        ? { ...output, data: { ...output.data, [WIDGET_TEXT]: html } }
        : output;
    });
  }

  private htmlOf(id: string, visited: Set<string>): string {
    const widget = this.states.get(id);
    if (!widget || visited.has(id) || visited.size >= MOST_SHOWN) {
      return '';
    }
    visited.add(id);
    const kind = widget._model_name?.replace(/Model$/, '') ?? '';
    return (
      widget.children
        ?.map(child =>
          this.htmlOf(String(child).replace('IPY_MODEL_', ''), visited)
        )
        .join(kind === 'HBox' ? ' ' : '<p>') ?? controlHtml(kind, widget)
    );
  }
}

function controlHtml(kind: string, widget: State): string {
  const description = plain(widget.description);
  const value = TYPED_INTO.includes(kind) ? '' : valueOf(kind, widget);
  if (kind.startsWith('HTML')) {
    return `${escaped(description)} ${value}`;
  }
  const name = `${kind}${description && ` "${description}"`}`;
  return escaped(
    kind === 'Label' ? value : `(${name}${value && `: ${value}`})`
  );
}

function valueOf(kind: string, widget: State): string {
  const { _options_labels: labels, index, value, max } = widget;
  if (labels) {
    return plain([index].flat().map(at => labels[Number(at ?? -1)]));
  }
  return plain(value) + (kind.endsWith('Progress') ? ` of ${plain(max)}` : '');
}

function plain(value: unknown): string {
  return [value]
    .flat()
    .filter(part => ['string', 'number', 'boolean'].includes(typeof part))
    .join(', ');
}

function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}
