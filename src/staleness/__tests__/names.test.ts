import { NameCache } from '../names';

test('a source that was parsed ahead is not sent again', async () => {
  const parse = jest.fn(async sources => sources.map(digest => ({ digest })));
  const cache = new NameCache(parse);
  cache.parseAhead('a = 1');
  expect((await cache.of(['a = 1'])).get('a = 1')).toEqual({ digest: 'a = 1' });
  expect(parse).toHaveBeenCalledTimes(1);
});

test('it is sent again if that failed', async () => {
  const parse = jest
    .fn(async sources => sources.map(digest => ({ digest })))
    .mockRejectedValueOnce(new Error('The server does not answer.'));
  const cache = new NameCache(parse);
  cache.parseAhead('a = 1');
  expect((await cache.of(['a = 1'])).get('a = 1')).toEqual({ digest: 'a = 1' });
});
