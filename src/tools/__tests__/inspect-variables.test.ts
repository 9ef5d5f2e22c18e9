import { MemoryWorkspace } from '../../workspace/__tests__/memory';
import { countTokens } from '../../base/budget';
import { KernelUnavailable } from '../../notebook/kernel';
import { inspectVariables } from '../read/inspect-variables';
import { callTool, contextWith } from './harness';

async function setUp(variables = {}) {
  const workspace = new MemoryWorkspace();
  const { kernel } = await workspace.notebook();
  kernel.variables = variables;
  kernel.helpers['variables.describe'] = ({ names }) =>
    names.map(name => ({
      found: name in variables,
      text: `${name}: ${variables[name] ?? 'absent'}`
    }));
  const inspect = (args = {}, budget = 4000) =>
    callTool(inspectVariables, args, { workspace, budget });
  return { kernel, inspect };
}

const numbered = (length, summary) =>
  Object.fromEntries(Array.from({ length }, (_, n) => [`v${n}`, summary]));

test('lists the variables without running code', async () => {
  const { kernel, inspect } = await setUp({ n: 'int 1', s: 'str' });
  expect((await inspect()).text).toBe('n: int 1\ns: str');
  expect((await inspect({ names: [] })).text).toBe('n: int 1\ns: str');
  expect(kernel.ran).toEqual([]);
});

test('says so when there are none', async () => {
  const { inspect } = await setUp();
  expect((await inspect()).text).toBe('The kernel has no variables.');
});

test.each([300, 4000])(
  'puts frames first when thousands of variables share %i tokens',
  async budget => {
    const { inspect } = await setUp({
      df: 'DataFrame 9×1: n (int64)',
      ...numbered(5000, 'float 0.123456')
    });
    const { text } = await inspect({}, budget);
    expect(text).toMatch(/^df: DataFrame 9×1: n \(int64\)\nv4999: float/);
    const shown = text.match(/\bv\d+/g).length;
    expect(text).toContain(` and ${5000 - shown} more`);
    expect(countTokens(text)).toBeLessThanOrEqual(budget);
  }
);

test('cuts only the long descriptions', async () => {
  const medium = 'row\n'.repeat(60);
  const { inspect } = await setUp({
    a: 'x y '.repeat(5000),
    b: medium,
    c: '1'
  });
  const { text } = await inspect({ names: ['a', 'b', 'c', ' c'] }, 500);
  expect(text).toContain('inspect it alone');
  expect(text.endsWith(`b: ${medium}\n\nc: 1`)).toBe(true);
  expect(countTokens(text)).toBeLessThanOrEqual(500);
});

test('fails only when no name is found', async () => {
  const { inspect } = await setUp({ n: 'int 1' });
  expect((await inspect({ names: ['n', 'x'] })).failed).toBe(false);
  expect((await inspect({ names: ['x'] })).failed).toBe(true);
});

test('says which names it did not get to', async () => {
  const variables = numbered(25, 'int 1');
  const { inspect } = await setUp(variables);
  const { text } = await inspect({ names: Object.keys(variables) });
  expect(text).toMatch(/v19: int 1\n\n\[Only the first 20 names/);
});

test('does not wait for a busy kernel', async () => {
  const { kernel, inspect } = await setUp();
  kernel.status = 'busy';
  await expect(inspect()).rejects.toThrow(KernelUnavailable);
  expect(kernel.interrupts).toBe(0);
});

test('is offered only for languages that have helpers', () => {
  const offered = ['python', 'r', 'julia'].map(language =>
    inspectVariables.available(contextWith({ language }))
  );
  expect(offered).toEqual([true, true, false]);
});
