import { gunzipSync } from 'fflate';
import * as z from 'zod/mini';
import { Axis, Chart, quoted, Series, Values } from './chart';
import { fromBase64, maybe, numbersIn } from './encoded';

/** The properties by which a glyph is placed along each axis. */
const COORDINATES = {
  x: ['x', 'xs', 'x0', 'x1', 'x2', 'left', 'right'],
  y: ['y', 'ys', 'y0', 'y1', 'y2', 'top', 'bottom']
};
const SIDES = { x: ['below', 'above'], y: ['left', 'right'] };
const GZIP = [0x1f, 0x8b, 8];

const model = z.object({
  id: z.string(),
  name: z.string(),
  attributes: z.catch(z.record(z.string(), z.unknown()), {})
});
const reference = z.object({ id: z.string() });
const field = z.object({ field: z.string() });
const label = z.object({ value: z.string() });
const columns = z.object({
  entries: z.catch(z.array(z.tuple([z.string(), z.unknown()])), [])
});
const array = z.object({ array: z.unknown(), dtype: z.string() });
const bytes = z.object({ data: z.string() });
const notANumber = z.object({ type: z.literal('number') });
const text = maybe(z.string());

type Model = z.infer<typeof model>;

/** The plots of Bokeh 3 documents, in which each model is written once and then referred to by id. */
export function bokehCharts(documents: unknown): Chart[] {
  const reader = new Reader(documents);
  return reader.named(/^(Figure|Plot)$/).map(plot => reader.chart(plot));
}

class Reader {
  private readonly models = new Map<string, Model>();

  constructor(documents: unknown) {
    this.collect(documents);
  }

  named(pattern: RegExp): Model[] {
    return [...this.models.values()].filter(({ name }) => pattern.test(name));
  }

  chart(plot: Model): Chart {
    const faults: string[] = [];
    const series = this.all(plot, 'renderers').flatMap(renderer =>
      this.series(renderer, plot, faults)
    );
    const title = text.parse(this.all(plot, 'title')[0]?.attributes.text);
    return { library: 'Bokeh', title, series, faults };
  }

  private series(renderer: Model, plot: Model, faults: string[]): Series[] {
    const [glyph] = this.all(renderer, 'glyph');
    const [source] = this.all(renderer, 'data_source');
    const entries = columns.safeParse(source?.attributes.data).data?.entries;
    const data = new Map(entries);
    const along = (channel: 'x' | 'y'): Axis[] =>
      COORDINATES[channel].flatMap(property => {
        const name = field.safeParse(glyph?.attributes[property]).data?.field;
        if (name !== undefined && entries && !data.has(name)) {
          faults.push(`its data has no column ${quoted(name)}`);
        }
        return name === undefined
          ? []
          : { ...this.axis(plot, channel), values: valuesOf(data.get(name)) };
      });
    return [
      {
        kind: (glyph ?? renderer).name.toLowerCase(),
        name: this.legendOf(renderer),
        axes: [...along('x'), ...along('y')]
      }
    ];
  }

  private axis(plot: Model, channel: 'x' | 'y'): Axis {
    const axis = SIDES[channel]
      .flatMap(side => this.all(plot, side))
      .find(({ name }) => name.endsWith('Axis'));
    const [range] = this.all(plot, `${channel}_range`);
    const { start = 0, end = 1 } = range?.attributes ?? {};
    return {
      channel,
      title: text.parse(axis?.attributes.axis_label),
      scale: axis?.name === 'LogAxis' ? 'log' : undefined,
      limits: range?.name === 'Range1d' ? [start, end] : undefined,
      time: axis?.name === 'DatetimeAxis'
    };
  }

  private legendOf(renderer: Model): string | undefined {
    const item = this.named(/^LegendItem$/).find(one =>
      this.all(one, 'renderers').includes(renderer)
    );
    return label.safeParse(item?.attributes.label).data?.value;
  }

  /** The models that a property holds. */
  private all({ attributes }: Model, property: string): Model[] {
    return [attributes[property]]
      .flat()
      .flatMap(
        it => this.models.get(reference.safeParse(it).data?.id ?? '') ?? []
      );
  }

  private collect(value: unknown): void {
    if (typeof value !== 'object' || value === null) {
      return;
    }
    const found = 'name' in value ? model.safeParse(value).data : undefined;
    if (found) {
      this.models.set(found.id, found);
    }
    if (found?.name !== 'ColumnDataSource') {
      Object.values(value).forEach(part => this.collect(part));
    }
  }
}

function valuesOf(column: unknown): Values | undefined {
  if (Array.isArray(column)) {
    return column.flatMap((value: unknown) => {
      if (typeof value !== 'object' || value === null) {
        return [value];
      }
      // A glyph with many lines has a list for each.
      return notANumber.safeParse(value).success
        ? [NaN]
        : Array.from(valuesOf(value) ?? []);
    });
  }
  const stored = array.safeParse(column).data;
  const base64 = bytes.safeParse(stored?.array).data?.data;
  if (!stored || base64 === undefined) {
    return stored && valuesOf(stored.array);
  }
  const raw = fromBase64(base64);
  const isPacked = GZIP.every((byte, at) => raw[at] === byte);
  return numbersIn(isPacked ? gunzipSync(raw) : raw, stored.dtype);
}
