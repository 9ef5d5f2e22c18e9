import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** One try: what the user has and types, and what must come of it. */
export interface Task {
  files: Record<string, string>;
  /** They are run before the message is sent. */
  cells: string[];
  message: string;
  /** A chart of these values, an answer with this number, or a notebook that runs and prints this. */
  wanted: { plot: number[] } | { figure: number } | { printed: string };
}

const EXAMPLE = readFileSync(
  join(__dirname, '../../examples/sales.csv'),
  'utf8'
);

/** The totals of a column for each month of the first column's ISO dates. */
function monthlyTotals(csv: string, column: string): number[] {
  const [header = [], ...rows] = csv
    .trim()
    .split('\n')
    .map(line => line.split(','));
  const totals = new Map<string, number>();
  for (const row of rows) {
    const month = row[0]?.slice(0, 7) ?? '';
    const value = Number(row[header.indexOf(column)]);
    totals.set(month, (totals.get(month) ?? 0) + value);
  }
  return [...totals.values()];
}

/** Five rows for each of the first months of a year. */
function ledger(header: string, months: number, kinds: string[]): string {
  const rows = Array.from({ length: months * 5 }, (_, at) => {
    const day = new Date(Date.UTC(2026, Math.floor(at / 5), 2 + (at % 5) * 6));
    const value = 20 + ((at * 37 + header.length * months) % 180);
    return [day.toISOString().slice(0, 10), kinds[at % kinds.length], value];
  });
  return [header, ...rows.map(row => row.join())].join('\n');
}

function plot(
  message: string,
  file: string,
  csv: string,
  column?: string
): Task {
  const plotted = column ?? csv.split('\n', 1).join().replace(/.*,/, '');
  const wanted = { plot: monthlyTotals(csv, plotted) };
  return { files: { [file]: csv }, cells: [''], message, wanted };
}

function question(
  message: string,
  file: string,
  rows: string,
  figure: number
): Task {
  const files = { [file]: `${rows.replaceAll(' | ', '\n')}\n` };
  return { files, cells: [''], message, wanted: { figure } };
}

function fix(message: string, cells: string[], printed: string): Task {
  return { files: {}, cells, message, wanted: { printed } };
}

const frame = (name: string, columns: string): string =>
  `import pandas as pd\n${name} = pd.DataFrame({${columns}})`;

// prettier-ignore
export const TASKS: Record<string, Task[]> = {
  plot: [
    plot('load sales.csv and plot revenue by month', 'sales.csv', EXAMPLE),
    plot('Can you chart the monthly revenue in sales.csv?', 'sales.csv', EXAMPLE),
    plot('I want a bar chart of total units per month from the sales data', 'sales.csv', EXAMPLE, 'units'),
    plot('read orders.csv and plot the total amount for each month', 'orders.csv', ledger('order_date,shop,amount', 6, ['Leeds', 'York'])),
    plot('Plot how much we spent per month. The data is in expenses.csv.', 'expenses.csv', ledger('Date,Category,Cost', 9, ['Rent', 'Food', 'Travel'])),
    plot('load data/visits.csv, then show a line graph of monthly visitors', 'data/visits.csv', ledger('day,site,visitors', 12, ['museum', 'garden'])),
    plot('monthly rainfall totals from rain.csv, as a chart please', 'rain.csv', ledger('measured_on,station,rain_mm', 8, ['A', 'B', 'C'])),
    plot('Open donations.csv and graph the sum of gifts by month', 'donations.csv', ledger('received,channel,gift', 7, ['web', 'post'])),
    plot('show me a plot of income over the months (shop 2026.csv)', 'shop 2026.csv', ledger('Sale Date,Item,Net Income', 5, ['bread', 'cake'])),
    plot('Lade umsatz.csv und zeichne den Umsatz pro Monat', 'umsatz.csv', ledger('Datum,Filiale,Umsatz', 10, ['Nord', 'Ost']))
  ],
  question: [
    question('What is the total amount in payments.csv?', 'payments.csv', 'id,amount | 1,120.5 | 2,79.25 | 3,310 | 4,42.75', 552.5),
    question('average score in marks.csv?', 'marks.csv', 'student,score | s1,71 | s2,88 | s3,64 | s4,92 | s5,80 | s6,58', 75.5),
    question('How many units did the North region sell? See units.csv', 'units.csv', 'region,units | North,140 | South,95 | North,233 | East,61 | North,48', 421),
    question("Using stock.csv, what's the whole inventory worth (quantity times price)?", 'stock.csv', 'item,quantity,price | nut,200,0.25 | bolt,150,0.4 | saw,7,19', 243),
    question('tell me the median height in plants.csv', 'plants.csv', 'plant,height_cm | a,31 | b,47 | c,22 | d,58 | e,40 | f,65', 43.5),
    question('In weather.csv, how far apart are the highest and the lowest temperature?', 'weather.csv', 'day,temp | Mon,12.5 | Tue,-3.2 | Wed,8.1 | Thu,21.4', 24.6),
    question('sum up the hours in timesheet.csv', 'timesheet.csv', 'Project;Hours | Alpha;12,5 | Beta;30,25 | Gamma;7,5 | Delta;16', 66.25),
    question('What percentage of the tickets in tickets.csv are closed?', 'tickets.csv', 'ticket,status | 1,open | 2,closed | 3,closed | 4,open | 5,closed | 6,closed | 7,open | 8,closed', 62.5),
    question('The trips file has our journeys. How many km did we go by train?', 'trips.csv', 'mode,km | train,412 | car,88 | train,157 | bike,12', 569),
    question('mean weight of the cats in pets.tsv, please', 'pets.tsv', 'species\tweight | cat\t4.2 | dog\t18 | cat\t3.6 | dog\t25 | cat\t5.7', 4.5)
  ],
  fix: [
    fix('fix the error', [frame('df', "'region': ['N', 'S'], 'revenue': [120, 80]"), "print(df['Revenue'].sum())"], '200'),
    fix('The last cell fails with a KeyError. Can you repair it?', [frame('orders', "'city': ['A', 'A', 'B'], 'unit_price': [3, 5, 9]"), "print(orders.groupby('city')['price'].mean().max())"], '9'),
    fix("why doesn't this work? please make it run", ['values = [4, 8, 15]', 'print(np.mean(values))'], '9'),
    fix('My cell is broken, fix it', ["count = 17\nprint('Rows: ' + count)"], 'Rows: 17'),
    fix('get rid of the NameError', ['total_cost = 41\ntax = 9', 'print(totl_cost + tax)'], '50'),
    fix('Please correct the failing cell.', [frame('t', "'x': [1, 2]"), "t = t.append({'x': 30}, ignore_index=True)\nprint(t['x'].sum())"], '33'),
    fix('there is a syntax error somewhere', ['squares = []\nfor n in range(4)\n    squares.append(n * n)\nprint(squares)'], '[0, 1, 4, 9]'),
    fix('this should print the last name in the list, but it crashes', ["names = ['oak', 'ash', 'elm']", 'print(names[len(names)])'], 'elm'),
    fix('Fix the filter', [frame('people', "'age': [15, 34, 52, 70]"), 'adults = people[people.age > 18 and people.age < 65]\nprint(adults.age.sum())'], '86'),
    fix('make the last cell work', [frame('log', "'when': ['2026-03-01', '2026-11-20']"), "print(log['when'].dt.month.max())"], '11')
  ]
};
