import fc from 'fast-check';
import { hasMask, maskSecrets, restoreSecrets } from '../secrets';

// Made up, and put together here so that no scanner takes them for leaks.
const FILLER = 'a1B2c3D4e5'.repeat(7);
const made = (prefix, length) => prefix + FILLER.slice(0, length);
const PEM = ['-----BEGIN RSA PRIVATE', 'KEY-----'].join(' ');

const SECRETS = [
  ['client = Client("@")', made('sk-proj-', 40)],
  ['@', made('ghp_', 36)],
  ['key: @', made('AIza', 35)],
  ['id,@,x', `AKIA${'A1B2'.repeat(4)}`],
  ['@', `${made('eyJ', 12)}.${made('eyJ', 30)}.${made('', 20)}`],
  ['{"Authorization": "Bearer @"}', made('', 30)],
  ['password = "@"', 'correct horse'],
  ["connect(user='ann', db_password='@')", 'tiger'],
  ['os.environ["DB_PASSWORD"] = "@"', "s3cr'et"],
  ['{"client_secret": "@"}', 'hunter2'],
  ['api_key: str = "@"', made('', 32)],
  ['token <- "@"', made('', 16)],
  ['export API_KEY=@\nX=1', made('', 20)],
  ['  password: @', 'hunter22'],
  ['Server=db;Uid=ann;Pwd=@;Port=1', 'Tr0ub4dor'],
  ['https://example.org/v1?q=1&key=@&b=2', made('', 24)],
  ['postgresql://ann:@@db.example.org:5432/x', 'p@ss:w0rd'],
  [`${PEM}\n@\n-----END`, made('', 64)],
  [`"${PEM}\\n@\\n-----END"`, made('', 64)]
];

const HARMLESS = [
  'password = getpass("Password: ")',
  'password = input("Enter your password: ") + "x"',
  'connect(password=password, token=args.token, api_key=API_KEY)',
  'f(\n  password=config.db2.password\n)',
  'password = os.environ["DB_PASSWORD"]',
  'api_key = "YOUR_API_KEY"',
  'api_key = "<paste it here>"',
  'url = f"postgresql://{user}:{password}@{host}"',
  'dsn = "mysql://user:password@host"',
  'http://localhost:8888/lab/tree/a@b',
  'pad_token = "<pad>"; token = "unbelievable"',
  'if password == "": pass',
  'pwd = "/home/ann"',
  'password: str\npassword: float64',
  'df.astype({"password": "string"})',
  'sort(key="2024-01-01-revenue")',
  'max_tokens=100000',
  'class="sk-estimator-doc-link sk-container-id-1-toggleable"',
  'commit 3f786850e387550fdab836ed7e6dc881de23001b',
  'task-1234567890abcdefghijklmnop'
];

describe('secrets', () => {
  it.each(SECRETS)('are masked in %s', (template, secret) => {
    const masked = maskSecrets(template.replace('@', secret));
    expect(masked.replace(/\[secret \w+\]/, '@')).toBe(template);
  });

  it.each(HARMLESS)('are not seen in %s', text => {
    expect(maskSecrets(text)).toBe(text);
  });

  it('come back each to its own place, however an edit orders them', () => {
    const lines = ['a_password = "first1"', 'b_password = "second2"'];
    const edit = lines.map(maskSecrets).reverse().join('\n');
    expect(restoreSecrets(edit, lines.join('\n'))).toBe(
      lines.toReversed().join('\n')
    );
    expect(hasMask(restoreSecrets(edit, lines[0]), lines[0])).toBe(true);
  });

  it('are restored exactly, and leave the lines in place, in any text', () => {
    const piece = fc.oneof(
      fc.constantFrom(...SECRETS.map(([text, it]) => text.replace('@', it))),
      fc.constantFrom(...HARMLESS, '\n', '"', 'password=', 'token: "'),
      fc.string()
    );
    const check = pieces => {
      const text = pieces.join('');
      const masked = maskSecrets(text);
      expect(restoreSecrets(masked, text)).toBe(text);
      expect(masked.split('\n')).toHaveLength(text.split('\n').length);
    };
    fc.assert(fc.property(fc.array(piece), check), { seed: 6, numRuns: 1000 });
  });
});
