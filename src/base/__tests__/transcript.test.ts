import { Transcript } from '../transcript';

it('shows output as a terminal would', () => {
  const transcript = new Transcript();
  ['\x1b[3', '1mred\x1b[0m\r\n10%', '\r100%\n'].forEach(t => transcript.add(t));
  expect(transcript.toString()).toBe('red\n100%\n');
});

it('keeps the start and the end of endless output, and counts the rest', () => {
  const transcript = new Transcript();
  transcript.add('start');
  for (let i = 0; i < 100; i++) {
    transcript.add('y'.repeat(10_000));
  }
  transcript.skip(7);
  transcript.add('end');
  const [, start, count] =
    /^(starty+)\n\[… (\d+) characters left out …\]\nend$/.exec(`${transcript}`);
  expect(start.length).toBe(32_000);
  expect(start.length + Number(count)).toBe(1_000_012);
});
