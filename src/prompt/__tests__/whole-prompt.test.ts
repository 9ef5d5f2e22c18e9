import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtIn, projectWith } from '../../modes/__tests__/projects';
import { BUILT_IN_MODES } from '../../modes/built-in';
import { protocolNamed } from '../../protocol';
import { TOOLS } from '../../tools';
import { offeredTools } from '../../tools/offer';
import { specOf } from '../../tools/spec';
import { promptWith } from './contexts';

const SLUGS = BUILT_IN_MODES.map(mode => mode.slug);

// With a skill, every tool is offered.
const project = projectWith({
  skills: [{ name: 'report', description: 'Write the monthly report.' }]
});

function requestFor(
  slug: string,
  { protocol = 'native', compact = false, disabled = [], depth = 0 } = {}
) {
  const mode = builtIn(slug);
  const conditions = { language: 'python', mode, project, depth };
  const specs = offeredTools(TOOLS, conditions, { compact, disabled }).map(
    specOf
  );
  const names = specs.map(spec => spec.name);
  const system = promptWith({
    mode,
    project,
    tools: names,
    catalogue: protocolNamed(protocol, 'python').catalogue(specs),
    compact,
    codeBlocks: protocol === 'blocks',
    subtask: depth > 0
  });
  const { tools } = protocolNamed(protocol, 'python').encode({
    system,
    messages: [],
    tools: specs
  });
  return { system, tools, names };
}

describe('snapshots (UPDATE_PROMPTS=1 rewrites them)', () => {
  const withCalls = ['native', 'xml'].flatMap(protocol => [
    ...SLUGS.map(slug => [`${slug}.${protocol}`, slug, { protocol }]),
    [`compact.${protocol}`, 'code', { protocol, compact: true }]
  ]);

  const withBlocks = ['code', 'explain'].map(slug => [
    `${slug}.blocks`,
    slug,
    { protocol: 'blocks' }
  ]);

  it.each([...withCalls, ...withBlocks])('%s', (name, slug, options) => {
    const { system, tools } = requestFor(slug, options);
    const text =
      [system, ...tools.map(tool => JSON.stringify(tool))].join('\n\n') + '\n';
    const file = join(__dirname, 'snapshots', `${name}.txt`);
    if (process.env.UPDATE_PROMPTS) {
      writeFileSync(file, text);
    }
    expect(text).toBe(readFileSync(file, 'utf8').replace(/\r\n/g, '\n'));
  });
});

it.each(SLUGS)(
  'names no tool that %s lacks, whatever is switched off',
  slug => {
    const variants = [
      { compact: true },
      { depth: 1 },
      ...TOOLS.map(tool => ({ disabled: [tool.name] }))
    ];
    for (const protocol of ['native', 'xml']) {
      for (const options of variants) {
        const { system, names } = requestFor(slug, { ...options, protocol });
        const named = TOOLS.map(tool => tool.name).filter(name =>
          system.includes(name)
        );
        expect(names).toEqual(expect.arrayContaining(named));
      }
    }
  }
);

it.each([
  ['code', false, 2600],
  ['explain', false, 1700],
  ...SLUGS.map(slug => [slug, true, 1200])
])('keeps %s (compact: %s) within %i tokens', (slug, compact, budget) => {
  const { system, tools } = requestFor(slug, { compact });
  const sent = tools.map(tool => ({ type: 'function', function: tool }));
  expect(
    countTokens(system) + countTokens(JSON.stringify(sent))
  ).toBeLessThanOrEqual(budget);
});
