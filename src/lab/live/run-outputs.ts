import { IOutput } from '@jupyterlab/nbformat';
import { OutputAreaModel } from '@jupyterlab/outputarea';
import { KernelMessage } from '@jupyterlab/services';
import * as z from 'zod/mini';
import { Output, parseOutputs } from '../../notebook/output';
import { MASK } from '../../kernel-client/live/passwords';

const display = z.object({ transient: z.object({ display_id: z.string() }) });
const reply = z.object({ payload: z.array(z.unknown()) });
const paged = z.object({ source: z.literal('page'), data: z.json() });

/** How an ipywidgets `Output` says that it starts or stops capturing, or has been given outputs. */
const widgetUpdate = z.object({
  comm_id: z.string(),
  data: z.object({
    state: z.object({
      msg_id: z.optional(z.string()),
      outputs: z.optional(z.array(z.looseObject({ output_type: z.string() })))
    })
  })
});

/**
 * The outputs of one request, gathered from its messages. Unlike a cell's, they include what
 * `Output` widgets captured, and outlast the cell's being moved or deleted.
 */
export class RunOutputs {
  private readonly own = new OutputAreaModel();
  private readonly widgets = new Map<string, OutputAreaModel>();
  private readonly capturing: OutputAreaModel[] = [];
  private readonly displayIds = new WeakMap<object, string>();

  all(): Output[] {
    return parseOutputs(this.areas.flatMap(area => area.toJSON()));
  }

  add({ header, content }: KernelMessage.IMessage): void {
    const area = this.capturing.at(-1) ?? this.own;
    switch (header.msg_type) {
      case 'stream':
      case 'error':
      case 'execute_result':
      case 'display_data':
        this.append(area, { ...content, output_type: header.msg_type });
        break;
      case 'update_display_data':
        this.update({ ...content, output_type: 'display_data' });
        break;
      case 'clear_output':
        area.clear('wait' in content && content.wait === true);
        break;
      case 'comm_msg':
        this.followWidget(content);
        break;
      case 'execute_reply':
        this.addPages(content);
    }
  }

  /** A prompt with its answer, as JupyterLab echoes them. */
  addInput(prompt: string, answer: string, password: boolean): void {
    const text = `${prompt}${password ? MASK : answer}\n`;
    this.own.add({ output_type: 'stream', name: 'stdout', text });
  }

  private get areas(): OutputAreaModel[] {
    return [this.own, ...this.widgets.values()];
  }

  private append(area: OutputAreaModel, output: object): void {
    area.add(output as IOutput);
    const id = display.safeParse(output).data?.transient.display_id;
    if (id) {
      this.displayIds.set(area.get(area.length - 1), id);
    }
  }

  private update(output: object): void {
    const id = display.safeParse(output).data?.transient.display_id;
    for (const area of this.areas) {
      for (let index = 0; id && index < area.length; index++) {
        if (this.displayIds.get(area.get(index)) === id) {
          area.set(index, output as IOutput);
          this.displayIds.set(area.get(index), id);
        }
      }
    }
  }

  private followWidget(content: object): void {
    const update = widgetUpdate.safeParse(content).data;
    const { msg_id: captured, outputs } = update?.data.state ?? {};
    if (!update || (captured === undefined && !outputs)) {
      return;
    }
    const area = this.widgets.get(update.comm_id) ?? new OutputAreaModel();
    this.widgets.set(update.comm_id, area);
    if (outputs) {
      area.fromJSON(outputs as IOutput[]);
    }
    if (captured) {
      this.capturing.push(area);
    } else if (captured === '') {
      this.capturing.pop();
    }
  }

  /** The help that `name?` shows comes with the reply. */
  private addPages(content: object): void {
    for (const item of reply.safeParse(content).data?.payload ?? []) {
      const data = paged.safeParse(item).data?.data;
      if (data) {
        this.append(this.own, { output_type: 'display_data', data });
      }
    }
  }
}
