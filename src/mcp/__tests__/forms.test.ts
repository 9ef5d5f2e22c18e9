import fc from 'fast-check';
import { schemaFaults } from '../../../ui-tests/mock/check';
import { callResult } from '../results';
import { portableSchema } from '../schema';

describe('a schema', () => {
  test('keeps what a model needs, with references written out', () => {
    const schema = {
      $schema: 'http://json-schema.org/draft-07/schema#',
      $defs: { unit: { type: 'string', enum: ['C', 'F'], description: 'Any' } },
      allOf: [{ properties: { tags: { type: 'array' } }, required: ['tags'] }],
      properties: {
        unit: { $ref: '#/$defs/unit', description: 'Of heat', default: 'C' },
        days: { type: 'integer', minimum: 1, maximum: 2 ** 53, required: true }
      },
      required: ['unit', 'gone']
    };
    expect(portableSchema(schema)).toEqual({
      type: 'object',
      properties: {
        tags: { type: 'array', items: {} },
        unit: {
          type: 'string',
          enum: ['C', 'F'],
          description: 'Of heat',
          default: 'C'
        },
        days: { type: 'integer', minimum: 1 }
      },
      required: ['tags', 'unit']
    });
  });

  test.each([
    ['a choice at the top', { oneOf: [{ required: ['a'] }] }],
    ['an odd name', { properties: { 'filter[a]': {} } }],
    [
      'no end',
      {
        properties: Object.fromEntries(
          [...'abcdefgh'].map(key => [key, { $ref: '#' }])
        )
      }
    ]
  ])('with %s is left to be looked up', (_, schema) => {
    expect(portableSchema(schema)).toBeUndefined();
  });

  test('is one that providers take, whatever the server wrote', () => {
    const { schema } = fc.letrec(tie => {
      const inner = fc.oneof(
        { maxDepth: 3 },
        fc.jsonValue({ maxDepth: 1 }),
        tie('schema')
      );
      const types = fc.constantFrom('object', 'array', 'string', 'null', 'int');
      const names = fc.constantFrom('a', 'b', '__proto__');
      const parts = {
        type: fc.oneof(types, fc.array(types)),
        properties: fc.oneof(fc.dictionary(names, inner), inner),
        items: inner,
        anyOf: fc.array(inner, { maxLength: 2 }),
        allOf: fc.array(inner, { maxLength: 2 }),
        enum: fc.jsonValue({ maxDepth: 1 }),
        required: fc.oneof(fc.boolean(), fc.array(names)),
        $ref: fc.constantFrom('#', '#/properties/a', 'https://example.org')
      };
      return { schema: fc.record(parts, { requiredKeys: [] }) };
    });
    fc.assert(
      fc.property(schema, given => {
        const portable = portableSchema(given);
        expect(portable ? schemaFaults(portable) : []).toEqual([]);
      }),
      { numRuns: 40 }
    );
  });
});

describe('a result', () => {
  const text = text => ({ type: 'text', text });
  const blob = (mimeType, data) => ({
    type: 'resource',
    resource: { uri: 'a:b', mimeType, blob: btoa(data) }
  });

  test.each([
    [[], undefined, 'The result is empty.'],
    [[], 0, '0'],
    [[text('Found 2.')], { ids: [7, 9] }, 'Found 2.\n{"ids":[7,9]}'],
    [[text('{ "a": "x\\ny" }')], { a: 'x\ny' }, '{ "a": "x\\ny" }'],
    [[blob('text/csv', 'a,b')], undefined, 'a,b'],
    [
      [blob('application/pdf', '%PDF')],
      undefined,
      '[a:b is 4 bytes of application/pdf, which cannot be shown.]'
    ],
    [
      Array(5).fill(blob('image/png', 'png')),
      undefined,
      '[Of 5 images, 4 are shown.]'
    ]
  ])(
    'says all that it holds, once (%#)',
    (content, structuredContent, said) => {
      expect(callResult({ content, structuredContent }).text).toBe(said);
    }
  );
});
