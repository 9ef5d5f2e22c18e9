import * as z from 'zod/mini';
import { Axis, Chart, quoted, Series } from './chart';
import { maybe, title } from './encoded';

/** Channels that draw nothing by themselves. */
const UNDRAWN = ['tooltip', 'order', 'detail', 'href', 'key', 'description'];

const rows = z.array(z.record(z.string(), z.unknown()));
const typed = z.object({ type: z.string() });
const field = z.object({
  field: maybe(z.string()),
  title,
  aggregate: maybe(z.string()),
  timeUnit: maybe(z.string()),
  type: maybe(z.string()),
  bin: z.optional(z.unknown()),
  axis: maybe(z.object({ title })),
  scale: maybe(
    z.object({ type: maybe(z.string()), domain: maybe(z.array(z.unknown())) })
  )
});
const views = maybe(z.array(z.unknown()));
const view = z.object({
  title,
  datasets: maybe(z.record(z.string(), z.unknown())),
  data: maybe(z.object({ name: maybe(z.string()), values: maybe(rows) })),
  transform: views,
  mark: maybe(z.union([z.string(), typed])),
  /** Only in Vega itself, into which Vega-Lite is compiled. */
  marks: maybe(z.array(typed)),
  encoding: maybe(z.record(z.string(), z.unknown())),
  facet: maybe(z.record(z.string(), z.unknown())),
  spec: z.optional(z.unknown()),
  layer: views,
  hconcat: views,
  vconcat: views,
  concat: views
});

type View = z.infer<typeof view>;

/** A view, with what it takes over from those around it. */
interface Nested extends View {
  rows?: z.infer<typeof rows>;
  transformed?: boolean;
}

/** A chart in Vega-Lite, which Altair writes. Of one in Vega, only the title and kinds are read. */
export function vegaChart(value: unknown): Chart {
  const all = viewsIn(value);
  const drawn = all.filter(({ mark }) => mark);
  const marks = all.flatMap(({ marks = [] }) => marks);
  return {
    library: marks.length > 0 ? 'Vega' : 'Altair',
    title: [...new Set(all.flatMap(one => one.title ?? []))].join(' | '),
    series: [
      ...drawn.map(seriesOf),
      ...marks.map(({ type }) => ({ kind: type, axes: [] }))
    ],
    faults: drawn.flatMap(unknownFields)
  };
}

function viewsIn(value: unknown, outer?: Nested): Nested[] {
  const own = view.parse(value);
  const { data, facet, layer, hconcat, vconcat, concat, spec } = own;
  const datasets = own.datasets ?? outer?.datasets;
  const nested: Nested = {
    ...own,
    datasets,
    rows: data
      ? (data.values ?? rows.safeParse(datasets?.[data.name ?? '']).data)
      : outer?.rows,
    transformed: Boolean(own.transform?.length) || outer?.transformed,
    encoding: {
      ...outer?.encoding,
      ...(facet?.field ? { facet } : facet),
      ...own.encoding
    }
  };
  const inner = [layer, hconcat, vconcat, concat, spec].flat().filter(Boolean);
  return [nested, ...inner.flatMap(one => viewsIn(one, nested))];
}

function fieldsOf({
  encoding = {}
}: Nested): [string, z.infer<typeof field>][] {
  return Object.entries(encoding).flatMap(([channel, value]) => {
    const one = field.safeParse(value).data;
    const isDrawn =
      (one?.field ?? one?.aggregate) && !UNDRAWN.includes(channel);
    return one && isDrawn ? [[channel, one]] : [];
  });
}

function seriesOf(one: Nested): Series {
  const { mark, rows, transformed } = one;
  const axes = fieldsOf(one).map(([channel, it]): Axis => {
    const column = columnOf(it.field ?? '');
    const steps = [
      it.aggregate,
      it.timeUnit,
      it.bin ? 'binned' : '',
      transformed ? 'transformed' : ''
    ];
    // A transform may make the column.
    const isKnown = rows?.length === 0 || rows?.some(row => column in row);
    return {
      channel,
      title: it.axis?.title ?? it.title ?? column,
      scale: it.scale?.type === 'linear' ? undefined : it.scale?.type,
      limits:
        it.scale?.domain?.length === 2 && /^[xy]$/.test(channel)
          ? it.scale.domain
          : undefined,
      derived: steps.filter(Boolean).join(', ') || undefined,
      time: it.type === 'temporal',
      values: isKnown ? rows?.map(row => row[column]) : undefined
    };
  });
  return { kind: typeof mark === 'object' ? mark.type : (mark ?? ''), axes };
}

/** Vega-Lite draws an empty chart for these, and says nothing. */
function unknownFields(one: Nested): string[] {
  const { rows = [], transformed } = one;
  const has = (column: string): boolean => rows.some(row => column in row);
  return fieldsOf(one).flatMap(([, { field: name }]) => {
    // A dot or a bracket leads into a nested value.
    const [outermost = ''] = name?.split(/(?<!\\)[.[]/) ?? [];
    if (!name || transformed || rows.length === 0 || has(columnOf(outermost))) {
      return [];
    }
    return has(name)
      ? `${quoted(name)} is not drawn unless its dots and brackets are escaped with \\`
      : `its data has no column ${quoted(name)}`;
  });
}

function columnOf(field: string): string {
  return field.replace(/\\(.)/g, '$1');
}
