import { redraw } from '../base/plain-text';
import { Output } from './output';

/** How many characters an area keeps of its streams, and of all its outputs together. */
export interface Limits {
  streams: number;
  total: number;
}

/** What the smallest output counts as, so that their number is bounded too. */
const OVERHEAD = 1000;

/** Text that a kernel sends in pieces. Only its last line can still be redrawn. */
class Stream {
  private lines = '';
  private last = '';

  constructor(readonly name: string) {}

  get length(): number {
    return this.lines.length + this.last.length;
  }

  get output(): Output {
    const text = this.lines + redraw(this.last);
    return { output_type: 'stream', name: this.name, text };
  }

  write(text: string): void {
    const end = text.lastIndexOf('\n') + 1;
    if (end > 0) {
      this.lines += redraw(this.last + text.slice(0, end));
      this.last = '';
    }
    this.last += text.slice(end);
    // A progress bar sends much and shows little.
    const at = text.includes('\r', end) ? this.last.lastIndexOf('\r') : 0;
    if (at > 0) {
      this.last = redraw(this.last.slice(0, at)) + this.last.slice(at);
    }
  }
}

/** An output other than a stream. Its metadata, such as an image's size, matters only to the file. */
interface Shown {
  output: Output;
  displayId?: string;
  metadata?: unknown;
}

/** The outputs of a cell or of an `Output` widget, as JupyterLab would hold them. */
export class OutputArea {
  /** Whether later outputs were dropped at a limit. */
  cut = false;
  private items: (Stream | Shown)[] = [];
  private size = { streams: 0, others: 0 };
  private clearsOnNext = false;

  constructor(private readonly limits?: Limits) {}

  /** Whether a later request can still change what it shows. */
  get updatable(): boolean {
    return this.items.some(item => 'displayId' in item && item.displayId);
  }

  outputs(): Output[] {
    return this.items.map(item => item.output);
  }

  /** The outputs as a notebook's file holds them, for a cell with this execution count. */
  stored(count: number | null): object[] {
    return this.items.map(item => {
      const { output, metadata = {} }: Shown = item;
      const result = output.output_type === 'execute_result';
      return 'data' in output
        ? { ...output, metadata, ...(result && { execution_count: count }) }
        : output;
    });
  }

  add(output: Output, displayId?: string, metadata?: unknown): void {
    if (this.clearsOnNext) {
      this.clear();
    }
    const { streams, others } = this.size;
    const { limits } = this;
    if (
      limits &&
      (streams > limits.streams || streams + others > limits.total)
    ) {
      this.cut = true;
    } else if (output.output_type === 'stream') {
      this.write(output.name, output.text);
    } else {
      this.items.push({ output, displayId, metadata });
      this.size.others += limits ? OVERHEAD + JSON.stringify(output).length : 0;
    }
  }

  update(displayId: string, output: Output, metadata?: unknown): void {
    for (const item of this.items) {
      if ('displayId' in item && item.displayId === displayId) {
        Object.assign(item, { output, metadata });
      }
    }
  }

  /** With `wait`, the outputs stay until the next one comes. */
  clear(wait = false): void {
    this.clearsOnNext = wait;
    if (!wait) {
      this.items = [];
      this.size = { streams: 0, others: 0 };
      this.cut = false;
    }
  }

  private write(name: string, text: string): void {
    const last = this.items.at(-1);
    const continues = last instanceof Stream && last.name === name;
    const stream = continues ? last : new Stream(name);
    if (!continues) {
      this.items.push(stream);
    }
    const { length } = stream;
    stream.write(text);
    this.size.streams += stream.length - length;
  }
}
