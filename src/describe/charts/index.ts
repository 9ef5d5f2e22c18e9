import { textOf } from '../../notebook/output';
import { bokehCharts } from './bokeh';
import { Chart, chartText } from './chart';
import { jsonAfter } from './encoded';
import { plotlyChart } from './plotly';
import { vegaChart } from './vega';

type Bundle = Record<string, unknown>;

/** One way in which a library puts a chart into an output. */
interface Format {
  library: string;
  type: RegExp;
  /** What precedes the chart's JSON, where the output is a script. */
  marker?: RegExp;
  read(values: Iterable<unknown>): Chart[];
}

const FORMATS: Format[] = [
  {
    library: 'Plotly',
    type: /vnd\.plotly/,
    read: ([figure]) => [plotlyChart(figure)]
  },
  {
    library: 'Altair',
    type: /vnd\.vega/,
    read: ([spec]) => [vegaChart(spec)]
  },
  {
    library: 'Plotly',
    type: /^text\/html$/,
    marker: /Plotly\.newPlot\(\s*"[\w-]+",/,
    read: ([data, layout]) => [plotlyChart({ data, layout })]
  },
  {
    library: 'Altair',
    type: /^text\/html$/,
    marker: /displayChart\(vegaEmbed\)\);\s*\}\s*\}\)\(/,
    read: ([spec]) => [vegaChart(spec)]
  },
  {
    library: 'Bokeh',
    type: /^(application\/javascript|text\/html)$/,
    marker: /\bdocs_json = (?=\{)/,
    read: ([documents]) => bokehCharts(documents)
  }
];

export function isChart(data: Bundle): boolean {
  return chartIn(data) !== undefined;
}

/** The charts of an output in words. Undefined if it has none. */
export function describeCharts(data: Bundle): string | undefined {
  const found = chartIn(data);
  return (
    found &&
    (read(found.format, found.value).map(chartText).join('\n') ||
      `[${found.format.library} output, whose data cannot be read]`)
  );
}

function chartIn(data: Bundle): { format: Format; value: unknown } | undefined {
  for (const format of FORMATS) {
    for (const [type, value] of Object.entries(data)) {
      if (
        format.type.test(type) &&
        (format.marker?.test(textOf(value) ?? '') ?? true)
      ) {
        return { format, value };
      }
    }
  }
  return undefined;
}

function read(format: Format, value: unknown): Chart[] {
  const { marker } = format;
  try {
    return format.read(
      marker ? jsonAfter(marker, textOf(value) ?? '') : [value]
    );
  } catch {
    // Any code can write an output, and a damaged one must not hide the others.
    return [];
  }
}
