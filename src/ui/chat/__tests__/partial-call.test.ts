import { previewOf } from '../partial-call';

test('a call shows the start of its code wherever its JSON is cut', () => {
  const code = 'print("é\\n")\nx = {1: [2]}';
  const json = JSON.stringify({ after: 'c1', code });
  for (let end = 0; end < json.length; end++) {
    const text = previewOf(json.slice(0, end))?.text ?? '';
    expect(text).toBe(code.slice(0, text.length));
  }
  expect(previewOf(json.slice(0, -2))).toEqual({ kind: 'code', text: code });
});

test.each(['', 'null', '[1]', '"code"', '{"code": 1}', '<code>'])(
  'arguments such as %j show nothing',
  json => expect(previewOf(json)).toBeUndefined()
);
