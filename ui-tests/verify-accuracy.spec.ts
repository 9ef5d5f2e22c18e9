import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, NO_PROFILE, test } from './fixtures';
import { JupyterServer } from './harness/server';
import { Sidecell } from './harness/sidecell';
import { allowWhereUnconfinable, verify } from './harness/verify';

const CORPUS = process.env.SIDECELL_CORPUS;
const ANALYSES = join(__dirname, 'analyses');

/** The cells that the user runs, and those that the notebook then has. Null is a deleted cell. */
interface Session {
  name: string;
  ran: string[];
  left?: (string | null)[];
  /** A cell that is run twice in a row. */
  twice?: number;
}

/** Hidden state for other people's notebooks: a cell that ran before this one, and was deleted. */
const CORPUS_PLANTS: Record<string, [number, string][]> = {
  'data_science_preview.ipynb': [
    [7, 'x[4] = 0'],
    [22, "df.loc[2, 'value'] = 4"]
  ],
  'errors_and_exceptions.ipynb': [[19, 'safe_divide = lambda a, b: 0.0']],
  'linear_algebra.ipynb': [[16, 'v[0] = 4']],
  'number_bracelets.ipynb': [[15, 'all_bracelets.pop()']],
  'dice_baseball.ipynb': [[22, "mlb_stats['K'] = 1"]]
};

/**
 * A file's cells begin with `# %%`, which may name a plant: the cell is run `twice`, is `edited a -> b`
 * or `removed` after its run, or is an extra one that is run and `deleted`.
 */
function analysis(file: string): Session[] {
  const cells = readFileSync(join(ANALYSES, file), 'utf8')
    .split(/^# %%/m)
    .slice(1)
    .map(text => text.trimEnd().split('\n'))
    .map(([plant, ...lines]) => ({
      plant: plant.trim(),
      source: lines.join('\n')
    }));
  const sound = cells.filter(({ plant }) => plant !== 'deleted');
  const plants = cells
    .filter(({ plant }) => plant)
    .map((cell): Session => {
      const present = cells.filter(it => it === cell || sound.includes(it));
      const ran = present.map(({ source }) => source);
      const at = present.indexOf(cell);
      const name = `${file}, ${cell.plant}`;
      const [, from, to] = /^edited (.*) -> (.*)/.exec(cell.plant) ?? [];
      const after = from ? cell.source.replace(from, to) : null;
      return cell.plant === 'twice'
        ? { name, ran, twice: at }
        : {
            name,
            ran,
            left: ran.map((it, index) => (index === at ? after : it))
          };
    });
  return [{ name: file, ran: sound.map(({ source }) => source) }, ...plants];
}

function corpus(folder: string): Session[] {
  return Object.entries(CORPUS_PLANTS).flatMap(([file, plants]) => {
    const { cells } = JSON.parse(
      readFileSync(join(folder, 'notebooks', file), 'utf8')
    );
    const sources: string[] = cells.map(
      (cell: { cell_type: string; source: string[] }) =>
        cell.cell_type === 'code' ? cell.source.join('') : ''
    );
    const inserting = <T>(at: number, cell: T) =>
      [...sources.slice(0, at), cell, ...sources.slice(at)].filter(
        it => it !== ''
      );
    return [
      { name: file, ran: sources.filter(Boolean) },
      ...plants.map(([at, code]) => ({
        name: `${file}, ${code}`,
        ran: inserting(at, code),
        left: inserting(at, null)
      }))
    ];
  });
}

function orders(): string {
  const rows = Array.from({ length: 600 }, (_, n) => [
    new Date(Date.UTC(2024, 0, 1 + n / 2)).toISOString().slice(0, 10),
    ['north', 'south', 'east'][(n * n + (n >> 2)) % 3],
    10 + ((n * 3719) % 9000) / 100,
    1 + ((n * 7) % 9)
  ]);
  return ['day,region,price,units', ...rows].join('\n');
}

/** Works in a notebook as its user would, and counts the cells that Verify then objects to. */
async function alarmsAfter(
  session: Session,
  path: string,
  sidecell: Sidecell,
  server: JupyterServer
): Promise<number> {
  server.write('data/orders.csv', orders());
  await sidecell.openNotebook(session.ran, { path });
  const notebook = await sidecell.notebook(path);
  await notebook.evaluate(async ({ content, model }, { ran, left, twice }) => {
    for (const index of ran.keys()) {
      for (let run = index === twice ? 2 : 1; run > 0; run--) {
        content.activeCellIndex = index;
        await window.jupyterapp.commands.execute('notebook:run-cell');
      }
    }
    left?.forEach((source, index) => {
      if (source !== null && source !== ran[index]) {
        model!.sharedModel.cells[index].setSource(source);
      }
    });
    if (left?.includes(null)) {
      model!.sharedModel.deleteCell(left.indexOf(null));
    }
  }, session);
  const stored = await sidecell.cells(path);
  const { cells } = await verify(sidecell, path);
  // A cell that raises for its user too is rightly an error.
  const alarms = cells.filter(({ status }, index) =>
    status === 'error'
      ? !stored[index].outputs?.some(it => it.output_type === 'error')
      : status === 'different' || status === 'not-run'
  );
  const notable = cells.flatMap(({ status }, index) =>
    status === 'same' ? [] : `${index + 1} ${status}`
  );
  console.log(`${session.name}: ${cells.length} cells; ${notable.join(', ')}`);
  await notebook.evaluate(async panel => {
    await panel.sessionContext.shutdown();
    panel.dispose();
  });
  return alarms.length;
}

test.use({ setup: NO_PROFILE });

test('Verify raises no false alarm, and misses no plant of hidden state @slow', async ({
  page,
  server,
  sidecell
}) => {
  test.setTimeout(0);
  await allowWhereUnconfinable(page);
  const sessions = [
    ...(CORPUS ? corpus(CORPUS) : []),
    ...readdirSync(ANALYSES).flatMap(analysis)
  ];
  for (const [index, session] of sessions.entries()) {
    const path = `work-${index}/analysis.ipynb`;
    const alarms = await alarmsAfter(session, path, sidecell, server);
    const planted = session.left !== undefined || session.twice !== undefined;
    expect.soft(alarms > 0, session.name).toBe(planted);
  }
});
