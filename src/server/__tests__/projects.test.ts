import { english } from '../../base/translation';
import { Projects } from '../projects';

const NOTEBOOK = { path: 'a.ipynb' };
const RULE = {
  scope: 'project',
  path: '.jupyter/rules/a.md',
  folder: '',
  kind: 'rules',
  mode: null,
  text: 'Use euros.',
  skipped: null,
  detail: ''
};

let refusal: string | undefined;
let settings;
let projects: Projects;

beforeEach(() => {
  refusal = undefined;
  settings = { language: '', customInstructions: '', modeOverrides: {} };
  const json = async (_schema, _route, { body }) => {
    if (refusal) {
      throw new Error(refusal);
    }
    const files = body.version === 'v' ? null : [RULE];
    return { version: 'v', files, userFolder: '/config', accepted: false };
  };
  projects = new Projects({
    addedModes: () => [],
    companion: { json },
    contents: { localPath: path => path },
    modelOf: () => undefined,
    settings: () => settings,
    trans: english,
    languageCode: 'en'
  });
});

afterEach(() => projects.dispose());

it('has the built-in modes before anything is loaded', () => {
  expect(projects.isLoaded(NOTEBOOK.path)).toBe(false);
  expect(projects.get(NOTEBOOK.path).modes).toHaveLength(7);
});

it('stays the same until a file or a setting changes', async () => {
  const first = await projects.load(NOTEBOOK);
  expect(await projects.load(NOTEBOOK)).toBe(first);
  settings = { ...settings, customInstructions: 'Be brief.' };
  expect(await projects.load(NOTEBOOK)).toMatchObject({
    globalInstructions: 'Be brief.',
    rules: [{ text: 'Use euros.' }]
  });
});

it('never takes a refusal for "no rules"', async () => {
  refusal = '403 Forbidden';
  expect((await projects.load(NOTEBOOK)).warnings).toEqual([
    expect.stringMatching(/403 Forbidden.*none of them is in use/)
  ]);
  refusal = undefined;
  expect((await projects.load(NOTEBOOK)).warnings).toEqual([]);
  refusal = '502 Bad Gateway';
  expect(await projects.load(NOTEBOOK)).toMatchObject({
    rules: [{ text: 'Use euros.' }],
    warnings: [expect.stringMatching(/502 Bad Gateway.*stay in use/)]
  });
});
