import { z } from 'zod';
import { Output, parseOutputs } from '../notebook/output';
import { redraw } from '../base/plain-text';

/** Characters kept of each of a cell's streams, and of all its other outputs. */
export const LIMITS = { stream: 2_000_000, rich: 20_000_000 };
/** What the smallest output counts as, so that their number is bounded too. */
const OVERHEAD = 1000;

/** A message of the kernel about one request: from IOPub, or the reply. */
export interface KernelEvent {
  type: string;
  content: object;
}

const identified = z.object({
  transient: z.object({ display_id: z.string() })
});
const capture = z.object({
  comm_id: z.string(),
  data: z.object({ state: z.object({ msg_id: z.string() }) })
});
const pages = z.object({ payload: z.array(z.looseObject({})) });

interface Shown {
  output: Output;
  displayId?: string;
}

/** What one cell would show in a notebook, gathered from the kernel's messages within a limit. */
export class Collector {
  /** Whether some output was dropped. */
  cut = false;
  private streams = new Map<string, string>();
  private shown: Shown[] = [];
  private size = 0;
  private clearsOnNext = false;
  /** The `Output` widgets that are capturing. What they take is not the cell's. */
  private readonly captors = new Set<string>();

  /** Whether a later cell can still change what this one shows. */
  get updatable(): boolean {
    return this.shown.some(({ displayId }) => displayId);
  }

  outputs(): Output[] {
    return [
      ...Array.from(this.streams, ([name, text]): Output => ({
        output_type: 'stream',
        name,
        text
      })),
      ...this.shown.map(({ output }) => output)
    ];
  }

  add(event: KernelEvent): void {
    const { type, content } = event;
    this.update(event);
    if (type === 'comm_msg') {
      this.followCapture(content);
    } else if (type === 'execute_reply') {
      // The help that `name?` shows.
      for (const { data } of pages.safeParse(content).data?.payload ?? []) {
        this.append({ output_type: 'display_data', data });
      }
    } else if (this.captors.size > 0) {
      return;
    } else if (type !== 'clear_output') {
      this.append({ ...content, output_type: type });
    } else if ('wait' in content && content.wait === true) {
      this.clearsOnNext = true;
    } else {
      this.clear();
    }
  }

  /** Takes a new state of a display, whichever cell sends it. */
  update({ content }: KernelEvent): void {
    const id = displayIdOf(content);
    const [output] = id
      ? parseOutputs([{ ...content, output_type: 'display_data' }])
      : [];
    if (output) {
      this.shown
        .filter(({ displayId }) => displayId === id)
        .forEach(shown => (shown.output = output));
    }
  }

  private append(value: object): void {
    const [output] = parseOutputs([value]);
    if (!output) {
      return;
    }
    if (this.clearsOnNext) {
      this.clear();
    }
    if (this.cut) {
      return;
    }
    if (output.output_type === 'stream') {
      this.write(output.name, output.text);
    } else {
      this.size += OVERHEAD + JSON.stringify(output).length;
      this.cut = this.size > LIMITS.rich;
      if (!this.cut) {
        this.shown.push({ output, displayId: displayIdOf(value) });
      }
    }
  }

  private write(name: string, more: string): void {
    let text = (this.streams.get(name) ?? '') + more;
    if (text.length > LIMITS.stream) {
      // A progress bar sends much and shows little.
      const at = Math.max(0, text.lastIndexOf('\r'));
      text = redraw(text.slice(0, at)) + text.slice(at);
      this.cut = text.length > LIMITS.stream * 0.9;
    }
    this.streams.set(name, text.slice(0, LIMITS.stream));
  }

  private clear(): void {
    this.streams = new Map();
    this.shown = [];
    this.size = 0;
    this.cut = this.clearsOnNext = false;
  }

  private followCapture(content: object): void {
    const message = capture.safeParse(content).data;
    if (message?.data.state.msg_id) {
      this.captors.add(message.comm_id);
    } else if (message) {
      this.captors.delete(message.comm_id);
    }
  }
}

function displayIdOf(content: object): string | undefined {
  return 'transient' in content
    ? identified.safeParse(content).data?.transient.display_id
    : undefined;
}
