// What a release has stored opens in every later one. The files in frozen/ never change.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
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
import { MemoryWorkspace } from '../workspace/__tests__/memory';
import { english } from '../base/__tests__/translation';

const FROZEN = join(__dirname, 'frozen');
const read = (...names) => readFileSync(join(FROZEN, ...names), 'utf8');

describe('a task of version 1', () => {
  const lines = read('task-v1', 'log.jsonl').trimEnd().split('\n');

  function open() {
    const store = new MemoryStore();
    store.logs.set('c290d5a845a3ce13', lines);
    for (const hash of readdirSync(join(FROZEN, 'task-v1', 'blobs'))) {
      store.blobs.set(hash, read('task-v1', 'blobs', hash));
    }
    const cells = [{ source: 'a = 2', executionCount: 1 }];
    return setUpUndo({ store, cells, vision: true });
  }

  it('opens with every field, and goes on', async () => {
    const { conversation, turn, model } = await open();
    expect(conversation.root.log.everything).toMatchObject(
      lines.map(line => JSON.parse(line))
    );
    await turn();
    expect(model.requests[0].messages[0].images).toEqual([
      { mimeType: 'image/png', base64: 'iVBORw0KGgo=' }
    ]);
  });

  it('can be undone, with the cells and outputs that it displaced', async () => {
    const { undo, notebook } = await open();
    await undo.lastTurn(consenting());
    const before = new MemoryWorkspace([
      ranCell('a = 1', 1),
      ranCell('old', 2)
    ]);
    expect(wholeCells(notebook)).toMatchObject(
      wholeCells(before.own).map(({ source, outputs }) => ({ source, outputs }))
    );
  });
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
