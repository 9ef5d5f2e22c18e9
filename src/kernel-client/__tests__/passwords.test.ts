import { standInFor } from '../../privacy/stand-ins';
import { Passwords } from '../live/passwords';

function after(...typed: string[]) {
  const passwords = new Passwords();
  typed.forEach(password => passwords.add(password));
  return passwords;
}

test('a typed password is masked wherever a value repeats it', () => {
  const mask = standInFor('secret', 'a"b$&c');
  expect(after('a"b$&c').mask({ list: ['is a"b$&c, a"b$&c'], n: 1 })).toEqual({
    list: [`is ${mask}, ${mask}`],
    n: 1
  });
});

test('masking spares image data, output types and very short answers', () => {
  const output = {
    output_type: 'display_data',
    data: { 'image/png': 'AAdataAA', 'text/plain': '1 figure' }
  };
  expect(after('data', '1').mask(output)).toEqual(output);
});
