import { KernelTurns } from '../kernel-turns';

it('gives a turn to the next kernel as soon as one begins to shut down', async () => {
  const turns = new KernelTurns(2);
  const running = [];
  for (const name of 'abcd') {
    const kernel = { shutDown: () => new Promise(() => undefined) };
    void turns.take(kernel).then(it => running.push({ name, ...it }));
  }
  const names = async () => {
    await new Promise(resolve => setImmediate(resolve));
    return running.map(({ name }) => name).join('');
  };
  expect(await names()).toBe('ab');
  void running[1].shutDown();
  expect(await names()).toBe('abc');
});
