import { builtIn } from '../../modes/__tests__/projects';
import { MemoryWorkspace } from '../../workspace/__tests__/memory';
import { addedTool } from '../added';
import { offeredTools } from '../offer';
import { specOf } from '../spec';
import { callTool, contextWith } from './harness';

const parameters = {
  type: 'object',
  properties: { n: { type: 'number' } },
  required: ['n']
};
const base = {
  name: 'double',
  label: 'Double',
  description: 'Double n.',
  parameters
};
const doubling = effect =>
  addedTool({ ...base, effect, run: async ({ n }) => `${2 * n}` });

describe("another extension's tool", () => {
  it('keeps its schema, and gets only arguments that fit it', async () => {
    expect(specOf(doubling('read')).parameters).toEqual(parameters);
    expect((await callTool(doubling('read'), { n: 2 })).text).toBe('4');
    await expect(callTool(doubling('read'), { n: 'two' })).rejects.toThrow(
      /number/
    );
  });

  it('may write a cell, which is proposed like any other', async () => {
    const workspace = new MemoryWorkspace();
    const tool = addedTool({
      ...base,
      language: 'python',
      cell: ({ n }) => `2 * ${n}`
    });
    expect((await callTool(tool, { n: 3 }, { workspace })).proposal.code).toBe(
      '2 * 3'
    );
    expect(workspace.own.sources()).toEqual(['2 * 3']);
    expect(tool.available(contextWith({ language: 'r' }))).toBe(false);
  });

  it.each([
    ['explain', ['read']],
    ['architect', ['read', 'external']],
    ['code', ['read', 'edit', 'execute', 'external']]
  ])('is offered in %s by its effect', (slug, effects) => {
    const tools = ['read', 'edit', 'execute', 'external'].map(doubling);
    const offered = offeredTools(tools, contextWith({ mode: builtIn(slug) }), {
      compact: false,
      disabled: []
    });
    expect(offered.map(tool => tool.effect)).toEqual(effects);
  });

  it.each([
    { name: 'a b' },
    { effect: 'anything' },
    { run: undefined },
    { parameters: { type: 'string' } }
  ])('is refused with %j', fault => {
    expect(() =>
      addedTool({ ...base, effect: 'read', run: async () => '', ...fault })
    ).toThrow(Object.keys(fault)[0]);
  });
});
