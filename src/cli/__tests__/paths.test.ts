import {
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathFrom, rootFor } from '../server/paths';

const top = realpathSync(mkdtempSync(join(tmpdir(), 'sidecell-test-')));
const root = join(top, 'home');

beforeAll(() => {
  mkdirSync(root);
  mkdirSync(join(top, 'course'));
  symlinkSync(join(top, 'course'), join(root, 'shared'), 'junction');
  symlinkSync(root, join(top, 'alias'), 'junction');
});

afterAll(() => rmSync(top, { recursive: true }));

it.each([
  ['home/a.ipynb', 'a.ipynb'],
  ['alias/a.ipynb', 'a.ipynb'],
  ['home/shared/a.ipynb', 'shared/a.ipynb'],
  ['course/a.ipynb', undefined],
  ['home/../a.ipynb', undefined]
])('finds the way from a root to %s', (file, expected) => {
  expect(pathFrom(root, join(top, file))).toBe(expected);
});

it('serves a linked folder from the working folder, as JupyterLab does', () => {
  const before = process.cwd();
  process.chdir(root);
  try {
    expect(rootFor([join(root, 'shared/a.ipynb')])).toBe(root);
    expect(rootFor([join(top, 'course/a.ipynb')])).toBe(join(top, 'course'));
  } finally {
    process.chdir(before);
  }
});
