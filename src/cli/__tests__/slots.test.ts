import { Slots } from '../slots';

it('gives each slot that is released to whoever has waited longest', async () => {
  const slots = new Slots(2);
  let taken = '';
  const after = async (action: () => unknown) => {
    action();
    await new Promise(resolve => setImmediate(resolve));
    return taken;
  };
  const take = (names: string) => () =>
    [...names].map(name => slots.take().then(() => (taken += name)));
  const release = () => slots.release();

  expect(await after(take('abcd'))).toBe('ab');
  expect(await after(release)).toBe('abc');
  expect(await after(release)).toBe('abcd');
  await after(release);
  expect(await after(take('ef'))).toBe('abcde');
});
