import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { english } from '../../base/__tests__/translation';
import { describeEffects, outsideEffects } from '../effects';
import { codeCells } from './support';

const CORPUS = process.env.SIDECELL_CORPUS;
const kinds = (...cells) =>
  outsideEffects(codeCells(cells)).map(({ kind }) => kind);

test.each([
  ['files', 'df.to_csv("out.csv", index=False)'],
  ['files', 'df.to_csv(\n    target)'],
  ['files', 'df.to_csv(index=False, path_or_buf=target)'],
  ['files', 'df.write_parquet(path)'],
  ['files', "with open(join(a, 'b'), mode='a') as f: pass"],
  ['files', 'Path("a").write_text("b")'],
  ['files', 'plt.savefig("#1.png")'],
  ['files', 'model.save("m.keras")'],
  ['files', 'shutil.rmtree(folder)'],
  ['files', '%%writefile a.py\nx = 1'],
  ['files', 'write.csv(df, "a.csv")'],
  ['database', 'con.execute("""\n  DELETE FROM t""")'],
  ['database', '%%sql\nDROP TABLE t'],
  ['network', 'requests.get(address)'],
  ['network', 'pd.read_csv("https://example.org/a.csv#top")'],
  ['network', 'pd.read_csv(\n  f"s3://{bucket}/a.csv")'],
  [
    'network',
    'base = "https://example.org/"\nurl = base + name\npd.read_csv(url)'
  ],
  ['network', 'base = "https://example.org"\npd.read_csv(f"{base}/a.csv")'],
  ['network', 'sns.load_dataset("tips")'],
  ['network', 'df <- read.csv("http://example.org/a.csv")'],
  ['shell', 'if x:\n    !rm a'],
  ['shell', 'names = !ls'],
  ['shell', '%pip install x'],
  ['shell', '%%bash\nls'],
  ['shell', 'subprocess.run(["ls"])'],
  ['shell', 'os.system("ls")'],
  ['shell', 'system("ls")']
])('suspects %s in %j', (kind, source) => {
  expect(kinds(source)).toEqual([kind]);
});

test.each([
  '%matplotlib inline\n%time x = 1\n%load_ext autoreload',
  '# From https://example.org: requests.get(url)\nx = 1  # df.to_csv("a")',
  '"""Call df.to_csv("a") or\n!ls\n"""',
  'print(df.to_string(), df.to_csv(), df.to_json(orient="records"), df.to_string(index=False))',
  'source = "https://example.org"\nprint("See", source)',
  'open("a.txt").read(); open("w"); open("a", "rb")',
  'pd.read_csv("local.csv"); json.dumps(x); s.replace("a", "w"); items.remove(1)',
  'import requests, subprocess\nplatform.system()',
  'ok = (a\n  != b)',
  'keep = !is.na(x)',
  'def save(x):\n    return x',
  'con.execute("select * from t")',
  '%%markdown\n![plot](a.png)'
])('suspects nothing in %j', source => {
  expect(kinds(source)).toEqual([]);
});

test('names the cells, across which it follows an address, and leaves out skipped ones', () => {
  const cells = codeCells([
    'URL = "https://example.org/a.csv"',
    'pd.read_csv(URL)',
    { source: '!ls', tags: ['skip-execution'] },
    'a.to_excel(b)',
    'np.save(a, b)'
  ]);
  expect(describeEffects(outsideEffects(cells), english)).toEqual([
    'Cells 4, 5 seem to write files.',
    'Cell 2 seems to call the network.'
  ]);
});

(CORPUS ? test : test.skip)(
  "asks nothing about other people's self-contained notebooks",
  () => {
    const sources = name =>
      JSON.parse(
        readFileSync(join(CORPUS, 'notebooks', `${name}.ipynb`), 'utf8')
      )
        .cells.filter(cell => cell.cell_type === 'code')
        .map(cell => [cell.source].flat().join(''));
    for (const name of [
      'data_science_preview',
      'linear_algebra',
      'number_bracelets',
      'dice_baseball'
    ]) {
      expect([name, kinds(...sources(name))]).toEqual([name, []]);
    }
    expect(kinds(...sources('cell_magics'))).toEqual(['files', 'shell']);
  }
);
