import * as z from 'zod/mini';
import { Axis, Chart, Series, Values } from './chart';
import { fromBase64, maybe, numbersIn, title } from './encoded';

/** The arrays of a trace that say where, or how large, its marks are. */
const CHANNELS =
  'x y z r theta labels values lat lon locations open high low close'.split(
    ' '
  );

const trace = z.looseObject({
  type: z.catch(z.string(), 'scatter'),
  mode: maybe(z.string()),
  name: maybe(z.string()),
  orientation: maybe(z.string()),
  marker: maybe(z.object({ color: z.optional(z.unknown()) }))
});
const figure = z.object({
  data: z.array(trace),
  layout: z.catch(z.looseObject({ title }), { title: undefined })
});
const axis = z.object({
  title,
  type: maybe(z.string()),
  range: maybe(z.array(z.unknown())),
  autorange: z.optional(z.unknown()),
  matches: maybe(z.string())
});
const colorAxis = z.object({ colorbar: z.object({ title }) });
const typedArray = z.object({ dtype: z.string(), bdata: z.string() });

type Trace = z.infer<typeof trace>;
type Layout = Record<string, unknown>;

export function plotlyChart(value: unknown): Chart {
  const { data, layout } = figure.parse(value);
  return {
    library: 'Plotly',
    title: layout.title,
    series: data.map(one => seriesOf(one, layout))
  };
}

function seriesOf(one: Trace, layout: Layout): Series {
  const axes = CHANNELS.flatMap((channel): Axis[] => {
    const values = valuesOf(one[channel]);
    return values ? [{ channel, ...axisOf(channel, one, layout), values }] : [];
  });
  const colors = valuesOf(one.marker?.color);
  if (colors && typeof colors[0] === 'number') {
    const { title } =
      colorAxis.safeParse(layout.coloraxis).data?.colorbar ?? {};
    axes.push({ channel: 'color', title, values: colors });
  }
  return { kind: kindOf(one), name: one.name, axes };
}

function kindOf({ type, mode, orientation }: Trace): string {
  if (/^scatter(gl)?$/.test(type) && mode?.includes('lines')) {
    return 'line';
  }
  return type === 'bar' && orientation === 'h' ? 'horizontal bar' : type;
}

function axisOf(channel: string, one: Trace, layout: Layout): Partial<Axis> {
  const named = (id: string): z.infer<typeof axis> | undefined =>
    axis.safeParse(layout[id.replace(/^./, '$&axis')]).data;
  const id = z.catch(z.string(), channel).parse(one[`${channel}axis`]);
  const scene = z.looseObject({}).safeParse(layout.scene).data;
  const own = one.scene
    ? axis.safeParse(scene?.[`${channel}axis`]).data
    : /^[xy]$/.test(channel)
      ? named(id)
      : undefined;
  // Facets name their shared axis only once.
  const shared = own?.matches ? named(own.matches) : own;
  const isLog = shared?.type === 'log';
  // The renderer writes the range that it has chosen back into the layout.
  const range = shared?.autorange ? undefined : shared?.range;
  return {
    title: own?.title ?? shared?.title,
    scale: isLog ? 'log' : undefined,
    limits: range?.map(end =>
      isLog && typeof end === 'number' ? 10 ** end : end
    )
  };
}

function valuesOf(value: unknown): Values | undefined {
  if (Array.isArray(value)) {
    return (value as unknown[]).flat();
  }
  const typed = typedArray.safeParse(value).data;
  return typed && numbersIn(fromBase64(typed.bdata), typed.dtype);
}
