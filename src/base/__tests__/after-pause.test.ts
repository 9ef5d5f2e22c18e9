import { AfterPause } from '../after-pause';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('works once, a whole pause after the last request', () => {
  const work = jest.fn();
  const later = new AfterPause(work, 400);
  for (let count = 0; count < 5; count++) {
    later.request();
    jest.advanceTimersByTime(399);
  }
  expect(work).not.toHaveBeenCalled();
  jest.advanceTimersByTime(1);
  expect(work).toHaveBeenCalledTimes(1);
  later.request();
  jest.runAllTimers();
  expect(work).toHaveBeenCalledTimes(2);
});

test('drops the work that is waiting when it is cancelled', () => {
  const work = jest.fn();
  const later = new AfterPause(work, 400);
  later.request();
  later.cancel();
  jest.runAllTimers();
  expect(work).not.toHaveBeenCalled();
});
