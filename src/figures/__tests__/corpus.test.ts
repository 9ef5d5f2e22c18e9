import fs from 'node:fs';
import path from 'node:path';
import { figuresIn } from '../../describe/figures';
import { parseOutputs } from '../../notebook/output';
import { tracked } from './notebook';

const corpus = process.env.SIDECELL_CORPUS;

/** Model-labelled: the figures that quote a text output, by notebook and by the index of their cell. */
const QUOTES = {
  data_science_preview: { 4: ['1', '9'] },
  dice_baseball: { 36: ['3981'], 41: ['.350', '6%', '0.4%', '.330'] },
  linear_algebra: {
    2: ['10.5', '5.2%', '3.25', '7'],
    70: ['2', '3'],
    237: ['0'],
    240: ['1'],
    244: ['-1'],
    273: ['1.4', '0.714']
  }
};

/** Every number of an output becomes one that no text quotes. */
const changed = outputs =>
  JSON.parse(JSON.stringify(outputs), (key, value) =>
    ['text', 'text/plain', 'text/html'].includes(key)
      ? [value]
          .flat()
          .join('')
          .replace(/\d+(\.\d+)?(e[+-]\d+)?/g, '987654')
      : value
  );

function measure(file) {
  const name = path.basename(file, '.ipynb');
  const notebook = tracked(
    JSON.parse(fs.readFileSync(file, 'utf8')).cells.map(cell => ({
      type: cell.cell_type,
      source: [cell.source].flat().join(''),
      outputs: parseOutputs(cell.outputs ?? [])
    }))
  );
  const unchanged = notebook.stale();
  notebook.cells.forEach(cell => (cell.stored = changed(cell.stored)));
  const named = (at, figures) => figures.map(it => `${name} ${at}: ${it}`);
  return {
    unchanged,
    numbers: notebook.cells
      .filter(cell => cell.type === 'markdown')
      .flatMap(({ source }) => [
        ...new Set(figuresIn(source).map(it => it.text))
      ]),
    quotes: Object.entries(QUOTES[name] ?? {}).flatMap(([at, it]) =>
      named(at, it)
    ),
    alarms: notebook.check().flatMap(it =>
      named(
        it.position - 1,
        it.figures.map(({ stated }) => stated)
      )
    )
  };
}

(corpus ? it : it.skip)(
  "other people's notebooks give the false alarms and misses that the benchmarks state",
  () => {
    const folder = path.join(corpus, 'notebooks');
    const all = fs
      .readdirSync(folder)
      .filter(name => name.endsWith('.ipynb'))
      .map(name => measure(path.join(folder, name)));
    const [unchanged, numbers, quotes, alarms] = [
      'unchanged',
      'numbers',
      'quotes',
      'alarms'
    ].map(key => all.flatMap(it => it[key]));
    expect({
      unchanged,
      numbers: numbers.length,
      quotes: quotes.length,
      falseAlarms: alarms.filter(it => !quotes.includes(it)),
      misses: quotes.filter(it => !alarms.includes(it))
    }).toEqual({
      unchanged: [],
      numbers: 359,
      quotes: 18,
      falseAlarms: [
        'dice_baseball 37: .400',
        'dice_baseball 41: .400',
        'linear_algebra 233: 0'
      ],
      misses: [
        'data_science_preview 4: 1',
        'data_science_preview 4: 9',
        'dice_baseball 41: 0.4%',
        'linear_algebra 2: 5.2%',
        'linear_algebra 2: 7',
        'linear_algebra 70: 2',
        'linear_algebra 240: 1'
      ]
    });
  }
);
