// What a release has stored opens in every later one. The files in frozen/ never change.
import { readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { z } from 'zod';
import schema from '../../schema/plugin.json';
import { Drafts } from '../composer/drafts/drafts';
import { Stash } from '../base/stash';
import {
  consenting,
  ranCell,
  setUpUndo,
  wholeCells
} from '../undo/__tests__/support';
import { factsOf } from '../modes/notebook-facts';
import { MemoryStore } from '../task/__tests__/memory-store';
import { MemoryWorkspace, printed } from '../workspace/__tests__/memory';
import { english } from '../base/translation';

const FROZEN = join(__dirname, 'frozen');
const read = (...names) => readFileSync(join(FROZEN, ...names), 'utf8');

const linesOf = (...names) =>
  read(...names)
    .trimEnd()
    .split('\n');

/** Each sample leaves its notebook with one cell, which it has edited and run. */
function open(folder, logs) {
  const store = new MemoryStore();
  logs.forEach(([id, lines]) => store.logs.set(id, lines));
  for (const hash of readdirSync(join(FROZEN, folder, 'blobs'))) {
    store.blobs.set(hash, read(folder, 'blobs', hash));
  }
  const cells = [{ source: 'a = 2', executionCount: 1 }];
  return setUpUndo({ store, cells, vision: true });
}

/** Undo brings back the cells and outputs that a sample has displaced. */
async function expectUndo(folder, logs) {
  const { undo, notebook } = await open(folder, logs);
  await undo.lastTurn(consenting());
  const before = new MemoryWorkspace([ranCell('a = 1', 1), ranCell('old', 2)]);
  expect(wholeCells(notebook)).toMatchObject(
    wholeCells(before.own).map(({ source, outputs }) => ({ source, outputs }))
  );
}

describe('a task of version 1', () => {
  const lines = linesOf('task-v1', 'log.jsonl');
  const logs = [['c290d5a845a3ce13', lines]];

  it('opens with every field, and goes on', async () => {
    const { conversation, turn, model } = await open('task-v1', logs);
    expect(conversation.root.log.everything).toMatchObject(
      lines.map(line => JSON.parse(line))
    );
    await turn();
    expect(model.requests[0].messages[0].images).toEqual([
      { mimeType: 'image/png', base64: 'iVBORw0KGgo=' }
    ]);
  });

  it('can be undone', () => expectUndo('task-v1', logs));
});

describe('a task of version 2', () => {
  const logs = readdirSync(join(FROZEN, 'task-v2'))
    .filter(name => name.endsWith('.jsonl'))
    .map(name => [parse(name).name, linesOf('task-v2', name)]);

  it('opens with every field, its subtask and its grant, and goes on', async () => {
    const { conversation, turn, model } = await open('task-v2', logs);
    const { tree } = conversation.root;
    expect(tree).toHaveLength(2);
    for (const { id, log } of tree) {
      const lines = new Map(logs).get(id);
      expect(log.everything).toMatchObject(lines.map(line => JSON.parse(line)));
    }
    expect(conversation.grants).toEqual([
      { effect: 'mcp', scope: 'db: query' }
    ]);
    await turn();
    expect(model.requests[0].messages).toContainEqual(
      expect.objectContaining({ role: 'assistant', text: 'A: drop. B: fill' })
    );
  });

  it('can be undone', () => expectUndo('task-v2', logs));
});

it("a notebook's rules of version 1 apply", () => {
  const metadata = JSON.parse(read('notebook-metadata-v1.json'));
  expect(factsOf('a.ipynb', metadata).rules).toBe('Report amounts in euros.');
});

it('drafts of version 1 are restored', () => {
  const stored = JSON.parse(read('drafts-v1.json'));
  const drafts = new Drafts({
    workspace: () => new MemoryWorkspace([]),
    sources: () => [],
    stash: new Stash(() => ({ getItem: key => stored[key] }), '/'),
    trans: english
  });
  expect(drafts.sent).toEqual(['Tidy up']);
  expect(drafts.of('a.ipynb')).toMatchObject({
    text: 'Plot it',
    chips: [{ origin: { key: 'df' }, attachments: [{ label: 'df' }] }]
  });
});

it('settings of version 1 are valid', () => {
  const settings = JSON.parse(read('settings-v1.json'));
  expect(z.fromJSONSchema(schema).parse(settings)).toMatchObject(settings);
});

it('the stale figures of version 1 are found again', async () => {
  const metadata = JSON.parse(read('stale-figures-v1.json'));
  const { own } = new MemoryWorkspace([
    { id: 'a', source: 'count()', outputs: [printed('n = 140')] },
    { type: 'markdown', source: 'We have n = 172.', metadata }
  ]);
  expect(await own.staleText()).toMatchObject([
    { figures: [{ stated: '172', now: '140' }] }
  ]);
});
