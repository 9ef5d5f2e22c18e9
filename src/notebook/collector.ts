import * as z from 'zod/mini';
import { Output, parseOutputs } from './output';
import { Limits, OutputArea } from './output-area';

/** As much of a kernel's message as outputs depend on. Those of `@jupyterlab/services` fit. */
export interface KernelMessage {
  header: { msg_type: string };
  content: object;
}

const display = z.object({ transient: z.object({ display_id: z.string() }) });
const reply = z.object({ payload: z.array(z.looseObject({})) });

/** How an ipywidgets `Output` says that it starts or stops capturing, or has been given outputs. */
const widgetUpdate = z.object({
  comm_id: z.string(),
  data: z.object({
    state: z.object({
      msg_id: z.optional(z.string()),
      outputs: z.optional(z.array(z.unknown()))
    })
  })
});

/** Gathers the outputs of one request from the kernel's messages, whatever becomes of its cell. */
export class Collector {
  /** What a notebook would store in the cell. */
  readonly cell: OutputArea;
  private readonly widgets = new Map<string, OutputArea>();
  private readonly capturing: OutputArea[] = [];

  constructor(private readonly limits?: Limits) {
    this.cell = new OutputArea(limits);
  }

  /** What `Output` widgets show, which a notebook does not store in the cell. */
  captured(): Output[] {
    return [...this.widgets.values()].flatMap(area => area.outputs());
  }

  all(): Output[] {
    return [...this.cell.outputs(), ...this.captured()];
  }

  add(message: KernelMessage): void {
    const { header, content } = message;
    const area = this.capturing.at(-1) ?? this.cell;
    this.updateDisplay(message);
    switch (header.msg_type) {
      case 'clear_output':
        area.clear('wait' in content && content.wait === true);
        break;
      case 'comm_msg':
        this.followWidget(content);
        break;
      case 'execute_reply':
        this.addHelp(content);
        break;
      default:
        parseOutputs([{ ...content, output_type: header.msg_type }]).forEach(
          output => area.add(output, displayIdOf(content), metadataOf(content))
        );
    }
  }

  /** Takes the new state of a display, which another request may send too. */
  updateDisplay({ content }: KernelMessage): void {
    const id = displayIdOf(content);
    const [output] = id
      ? parseOutputs([{ ...content, output_type: 'display_data' }])
      : [];
    if (id && output) {
      [this.cell, ...this.widgets.values()].forEach(area =>
        area.update(id, output, metadataOf(content))
      );
    }
  }

  private followWidget(content: object): void {
    const update = widgetUpdate.safeParse(content).data;
    const { msg_id: request, outputs } = update?.data.state ?? {};
    if (!update || (request === undefined && !outputs)) {
      return;
    }
    const area =
      this.widgets.get(update.comm_id) ?? new OutputArea(this.limits);
    this.widgets.set(update.comm_id, area);
    if (outputs) {
      area.clear();
      parseOutputs(outputs).forEach(output => area.add(output));
    }
    if (request) {
      this.capturing.push(area);
    } else if (request === '') {
      this.capturing.pop();
    }
  }

  /** The help that `name?` shows comes with the reply. */
  private addHelp(content: object): void {
    const pages = (reply.safeParse(content).data?.payload ?? [])
      .filter(({ source }) => source === 'page')
      .map(({ data }) => ({ output_type: 'display_data', data }));
    parseOutputs(pages).forEach(output => this.cell.add(output));
  }
}

function metadataOf(content: object): unknown {
  return 'metadata' in content ? content.metadata : undefined;
}

function displayIdOf(content: object): string | undefined {
  return 'transient' in content
    ? display.safeParse(content).data?.transient.display_id
    : undefined;
}
