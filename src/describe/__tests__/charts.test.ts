import { gzipSync } from 'node:zlib';
import { Widgets, WIDGET_VIEW } from '../../notebook/widgets';
import { PrivateCode } from '../../privacy/private-code';
import { displayed } from '../../workspace/__tests__/memory';
import { drawnOutputs } from '../charts/drawn';
import { describeOutputs } from '../output-text';

const textOf = (...outputs) => describeOutputs(outputs).text;
const linesOf = output => textOf(output).split('\n').slice(0, -1);
const doubles = (...values) => Buffer.from(new Float64Array(values).buffer);
const plotly = (data, layout = {}) =>
  displayed({ 'application/vnd.plotly.v1+json': { data, layout } });
const altair = spec =>
  displayed({
    'text/plain': 'alt.Chart(...)',
    'text/html': `<script>.then(() => displayChart(vegaEmbed));\n }\n })(${JSON.stringify(spec)}, {"mode": "vega-lite"});</script>`
  });

describe('a Plotly figure', () => {
  it('has its title, kinds, axes and ranges told', () => {
    const y = { dtype: 'f8', bdata: doubles(1.5, NaN, 9).toString('base64') };
    const x = ['2024-01-03T00:00:00.000', '2024-01-01', '2024-01-02'];
    const figure = plotly(
      [
        { mode: 'lines', name: 'North', x, y },
        { type: 'bar', name: 'South', x, y: [2, 3, 4], yaxis: 'y2' }
      ],
      {
        title: { text: 'Sales' },
        xaxis: { title: 'Day', range: [0, 5], autorange: true },
        yaxis: { title: { text: 'Euros' }, type: 'log', range: [0, 2] },
        yaxis2: { matches: 'y' }
      }
    );
    expect(linesOf(figure)).toEqual([
      '[Plotly chart "Sales": line, bar',
      'series: "North", "South"',
      'x "Day": 6 values, 2024-01-01 to 2024-01-03',
      'y "Euros" (log scale; axis set to 1 to 100): 6 values, 1 missing, 1.5 to 9]'
    ]);
  });

  it('is said to be empty, and shows numbers that are only text', () => {
    expect(textOf(plotly([{ x: [], y: [] }]))).toContain('no data to draw');
    expect(textOf(plotly([{ y: ['10', '9'] }]))).toContain('"10", "9"');
  });

  it('is read from the script of an HTML output', () => {
    const html = `<script>Plotly.newPlot( "a-1", [{"type":"pie","values":[1,4]}], {"title":"A ] \\" }"}, {})</script>`;
    expect(textOf(displayed({ 'text/html': html }))).toMatch(
      /chart "A ] " }": pie\nvalues: 2 values, 1 to 4/
    );
  });

  it('stays short with many series and categories', () => {
    const x = Array.from({ length: 5000 }, (_, at) => `${at}`.padEnd(90, 'x'));
    const traces = x.slice(0, 200).map(name => ({ type: 'bar', name, x }));
    expect(textOf(plotly(traces)).length).toBeLessThan(1400);
  });

  it('hides the strings of private cells', () => {
    const code = new PrivateCode([], ['name = "Project Bluebird"']);
    const figure = plotly([{ x: ['Project Bluebird'] }]);
    expect(textOf(...code.removeFrom([figure]))).not.toContain('Bluebird');
  });
});

describe('an Altair chart', () => {
  const data = {
    data: { name: 'd' },
    datasets: { d: [1, 5].map(price => ({ price, 'a.b': 1, shop: 'N' })) }
  };

  it('has its layers told, with what they take from the view around them', () => {
    const y = { field: 'price', aggregate: 'sum', title: 'Total' };
    const chart = altair({
      ...data,
      title: 'Prices',
      encoding: { x: { field: 'shop' }, tooltip: { field: 'price' } },
      layer: [{ mark: { type: 'bar' }, encoding: { y } }]
    });
    expect(linesOf(chart)).toEqual([
      '[Altair chart "Prices": bar',
      'x "shop": 2 values, 1 distinct: "N"',
      'y "Total" (sum), from 2 values, 1 to 5]'
    ]);
  });

  it.each([
    ['cost', {}, 'no column "cost"'],
    ['a.b', {}, 'unless its dots'],
    ['a\\.b', {}, undefined],
    ['cost', { transform: [{ calculate: '1', as: 'cost' }] }, undefined]
  ])('with the field %s and %j warns of %s', (field, more, warning) => {
    const spec = { ...data, ...more, mark: 'bar', encoding: { x: { field } } };
    const [found] = /WARNING.*/.exec(textOf(altair(spec))) ?? [];
    expect(found).toEqual(warning && expect.stringContaining(warning));
  });
});

it('reads a Bokeh plot, and leaves out what is sent ahead of it', () => {
  const model = (name, attributes = {}) => ({ name, id: name, attributes });
  const array = { data: gzipSync(doubles(0, 864e5)).toString('base64') };
  const entries = [
    ['day', { type: 'ndarray', array, dtype: 'float64' }],
    ['n', [3, { type: 'number', value: 'nan' }]]
  ];
  const renderer = model('GlyphRenderer', {
    data_source: model('ColumnDataSource', { data: { entries } }),
    glyph: model('Line', { x: { field: 'day' }, y: { field: 'n' } })
  });
  const plot = model('Figure', {
    title: model('Title', { text: 'Visits' }),
    y_range: model('Range1d', { end: 10 }),
    renderers: [renderer],
    below: [model('DatetimeAxis', { axis_label: 'Day' })]
  });
  const script = `const docs_json = ${JSON.stringify({ a: { roots: [plot] } })};`;
  const text = textOf(
    displayed({ 'application/vnd.bokehjs_load.v0+json': 'load()' }),
    displayed({ 'text/html': '\n <div id="a" data-root-id="p1"></div>\n' }),
    displayed({ 'application/javascript': script })
  );
  expect(text.split('\n').slice(0, -1)).toEqual([
    '[Bokeh chart "Visits": line',
    'x "Day": 2 values, 1970-01-01 to 1970-01-02',
    'y (axis set to 0 to 10): 2 values, 1 missing, 3 to 3]'
  ]);
});

describe('what the page has drawn', () => {
  const chart = plotly([{ y: [1] }]);
  const picture = { mimeType: 'image/png', base64: 'AAAA' };
  const viewer = {
    drawings: async () => [picture, { fault: 'no script' }, undefined]
  };

  it('goes with each chart in turn', async () => {
    const outputs = () => [chart, displayed({}), chart, chart];
    const drawn = await drawnOutputs(viewer, { id: 'a', outputs });
    const { text, images } = describeOutputs(drawn, 4);
    expect(text).toMatch(/Image 1[^]*no chart: no script[^]*not seen it/);
    expect(images).toEqual([picture]);
  });

  it('is dropped if the outputs are withheld meanwhile', async () => {
    const states = [[chart], [displayed({ 'text/plain': 'private' })]];
    const source = { id: 'a', outputs: () => states.shift() };
    const drawn = await drawnOutputs(viewer, source);
    expect(describeOutputs(drawn, 4).images).toEqual([]);
  });
});

it('reads the latest text of widgets, but nothing that is typed into them', () => {
  const widgets = new Widgets();
  const send = (id, state) =>
    widgets.follow({
      header: { msg_type: 'comm_msg' },
      content: { comm_id: id, data: { state } }
    });
  const children = ['bar', 'text', 'key', 'box'].map(id => `IPY_MODEL_${id}`);
  send('box', { _model_name: 'HBoxModel', children });
  send('bar', { _model_name: 'IntProgressModel', value: 0, max: 30 });
  send('text', { _model_name: 'HTMLModel', value: '' });
  send('key', { _model_name: 'TextModel', description: 'Key', value: 'abc' });
  send('bar', { value: 26 });
  send('text', { value: '<b>26/30</b>\u2007[1&lt;2, r2=0.5]' });
  const view = displayed({ [WIDGET_VIEW]: { model_id: 'box' } });
  expect(textOf(...widgets.withText([view]))).toBe(
    '[Widget: (IntProgress: 26 of 30) **26/30** [1<2, r2=0.5] (Text "Key")]'
  );
  // Where any cell is private, its code may have written that text.
  const shielded = new PrivateCode([], []).removeFrom(widgets.withText([view]));
  expect(textOf(...shielded)).not.toContain('26');
});
